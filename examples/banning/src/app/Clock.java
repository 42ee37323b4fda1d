package app;

import java.util.function.LongSupplier;

public class Clock {
    static LongSupplier source = System::currentTimeMillis;

    public static long now() {
        return source.getAsLong();
    }
}
