package kotlin;

/** Compile-time stand-in: only what the runtime uses. */
public final class Result {
    public static final class Failure {
        public Throwable exception;
    }
}
