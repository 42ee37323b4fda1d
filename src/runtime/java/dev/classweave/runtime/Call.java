package dev.classweave.runtime;

/**
 * One call of a method, as an {@code around} hook gets it. The method's own code runs only when the hook proceeds,
 * which it may do any number of times, on any thread and after it has returned.
 */
public interface Call {
    /** Runs the code with the call's own arguments, and returns its result: boxed, or null for {@code void}. */
    Object proceed() throws Throwable;

    /**
     * Runs the code with other arguments, one for each of {@link #args}. A primitive must come in its own box.
     *
     * @throws IllegalArgumentException if there are too many or too few
     * @throws ClassCastException if one is of the wrong type
     */
    Object proceed(Object... args) throws Throwable;

    /** A new array of the call's arguments, boxed. */
    Object[] args();

    /** The object that the method is called on; null for a static method or a lambda. */
    Object receiver();

    /** The method as a selector, such as {@code app.Repo::find(int)}. */
    String site();
}
