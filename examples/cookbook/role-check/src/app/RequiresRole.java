package app;

@interface RequiresRole {
    String value() default "user";
}
