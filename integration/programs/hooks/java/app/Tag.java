package app;

import java.util.concurrent.TimeUnit;

@interface Tag {
    String value() default "plain";

    int[] codes() default {};

    long limit() default 1L << 40;

    TimeUnit unit() default TimeUnit.DAYS;

    Class<?>[] types() default {int.class, void.class, String[].class};

    char mark() default 'x';
}
