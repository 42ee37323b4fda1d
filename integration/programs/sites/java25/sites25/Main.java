package sites25;

import java.util.List;

/** What only a recent javac writes. */
public final class Main {
    private Main() {}

    sealed interface Shape permits Point, Corner {}

    record Point(int x, List<Corner> corners) implements Shape {}

    enum Corner implements Shape {
        TOP,
        BOTTOM
    }

    static class Tool {
        final int size;

        Tool(int size) {
            this.size = size;
        }
    }

    static final class Early extends Tool {
        Early(int size) {
            int doubled = new Tool(size).size * 2;
            debug("gone before super " + doubled);
            super(doubled);
        }
    }

    static Tool tool(int size) {
        return new Tool(size + 100);
    }

    static int x(Point point) {
        return -1;
    }

    static void debug(String message) {
        throw new AssertionError(message);
    }

    static String describe(Shape shape) {
        return switch (shape) {
            case Corner.TOP -> "top";
            case Corner.BOTTOM -> "bottom";
            case Point(int x, var corners) -> "point " + x + corners;
        };
    }

    public static void main(String[] arguments) {
        Point point = new Point(1, List.of(Corner.TOP));
        System.out.println(describe(Corner.BOTTOM) + ", " + describe(point) + ", " + point);
        System.out.println(Point.class.getRecordComponents()[1].getGenericType() + " " + Point.class.getNestHost());
        System.out.println(List.of(Shape.class.getPermittedSubclasses()));
        // A `try` in a switch makes javac keep the unfinished object in locals.
        Tool tool = new Tool(switch (arguments.length) {
            case 0 -> {
                try {
                    yield Integer.parseInt("x");
                } catch (NumberFormatException bad) {
                    yield 7;
                }
            }
            default -> 0;
        });
        System.out.println(tool.size + " " + new Early(1).size);
    }
}
