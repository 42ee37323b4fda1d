package app;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

public final class Main {
    public static final int LIMIT = 30000;
    public static final String HOST = "old.example";
    static int later = 30000;
    final short small = 300;

    private Main() {}

    static String numbers(int value) {
        LongSupplier lambda = () -> 30000L;
        int more = value;
        more += 30000;
        value -= 30000;
        return Arrays.asList(LIMIT, lambda.getAsLong(), more, value, 30000.0, 300000) + " after " + LIMIT + "ms";
    }

    static String small(TimeUnit unit, int value) {
        switch (unit) {
            case SECONDS:
                return "seconds";
            case DAYS:
                break;
            default:
                return "other";
        }
        switch (value) {
            case 1:
                return "one";
            case 2:
                return "two " + Arrays.asList("a", "b") + Arrays.asList(4, 3, 2);
            case 3:
                return "three";
            default:
                return "many";
        }
    }

    static String texts(String name) {
        switch (name) {
            case HOST:
                return HOST;
            default:
                return "https://" + HOST + "/" + name + "?bold.example&v1";
        }
    }

    static String index(String name) {
        switch (name) {
            case "first":
                return name + '/' + name.length();
            default:
                return String.valueOf(-1);
        }
    }

    static String decimals(float first, double second) {
        return first * 0.5f + " " + second * 0.5;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(numbers(0));
        System.out.println(small(TimeUnit.DAYS, 2) + ", " + small(TimeUnit.DAYS, 9));
        System.out.println(texts("new.example") + " " + texts("old.example"));
        System.out.println(index("first") + " " + index("other"));
        System.out.println(decimals(1, 1));
        Object small = Main.class.getDeclaredField("small").get(new Main());
        System.out.println(Main.class.getField("LIMIT").get(null) + " " + later + " " + small);
    }
}
