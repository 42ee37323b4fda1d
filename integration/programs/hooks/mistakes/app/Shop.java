package app;

class Shop {
    @interface Timed {
        String value() default "";

        Deprecated nested() default @Deprecated;
    }

    @interface Counted {
        String value() default "";
    }

    @Timed
    @Counted
    int count(String name) {
        return name.length();
    }

    static void open() {
        new Shop().count("");
    }
}
