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

    @java.lang.annotation.Repeatable(Roles.class)
    @interface Role {
        String value();
    }

    @interface Roles {
        Role[] value();
    }

    abstract static class Vault {
        @Role("owner")
        @Role("keeper")
        void enter() {}

        @Role("owner")
        abstract void leave();

        native void seal();
    }
}
