package shop;

import java.util.function.IntUnaryOperator;

public final class Shop {
    @interface Generated {}

    enum Size {
        SMALL
    }

    record Item(int price) {
        boolean isFree() {
            return price == 0;
        }
    }

    private Shop() {}

    static int sign(int number) {
        if (number > 0) {
            return 1;
        }
        return -1;
    }

    static int fail(int number) {
        if (number > 0) {
            throw new IllegalStateException();
        }
        return number;
    }

    static int never(int number) {
        return number > 0 ? 1 : 2;
    }

    @Generated
    static int made(int number) {
        return number > 0 ? 1 : 2;
    }

    public static void main(String[] args) {
        IntUnaryOperator twice = number -> number > 0 ? 2 * number : 0;
        Item item = new Item(twice.applyAsInt(sign(1)) + made(1) + Size.values().length);
        try {
            fail(item.price());
        } catch (IllegalStateException expected) {
            System.out.println(item + " " + item.isFree());
        }
    }
}
