package dev.classweave.runtime;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** What hooks keep from the start of a suspend call to its end. Only woven code uses it. */
public final class HookedSuspension extends Suspension {
    /** Runs the exit hooks of a function that has ended in a tail callee, and so is not there to run them. */
    public interface Ending {
        /** Returns or throws the outcome for the caller. */
        Object end(Suspension call) throws Throwable;
    }

    private final List<Object> saved = new ArrayList<>();
    /** Stands for a suspend lambda among its own saved values, which would otherwise keep it in {@link Lambdas}. */
    private final WeakReference<Object> lambda;
    private final Ending ending;
    private Object result;
    private Throwable thrown;

    private HookedSuspension(Object lambda, Ending ending) {
        this.lambda = lambda == null ? null : new WeakReference<>(lambda);
        this.ending = ending;
    }

    /** Begins a call. Only a suspend lambda gives itself, and only a function with a tail call gives an ending. */
    public static Suspension begin(Object lambda, Ending ending) {
        return new HookedSuspension(lambda, ending);
    }

    /** Saves the next value. */
    public static Suspension save(Suspension call, Object value) {
        HookedSuspension hooked = (HookedSuspension) call;
        hooked.saved.add(hooked.lambda != null && value == hooked.lambda.get() ? hooked.lambda : value);
        return call;
    }

    /** Saves the next value. */
    public static Suspension save(Suspension call, long value) {
        return save(call, Long.valueOf(value));
    }

    /** Saves the next value. */
    public static Suspension save(Suspension call, double value) {
        return save(call, Double.valueOf(value));
    }

    /** One of the saved values. */
    public static Object saved(Suspension call, int position) {
        HookedSuspension hooked = (HookedSuspension) call;
        Object value = hooked.saved.get(position);
        return value != null && value == hooked.lambda ? hooked.lambda.get() : value;
    }

    /** One of the saved values. */
    public static long savedLong(Suspension call, int position) {
        return (Long) saved(call, position);
    }

    /** One of the saved values. */
    public static double savedDouble(Suspension call, int position) {
        return (Double) saved(call, position);
    }

    /** Says that the function is running the exit hooks itself. */
    public static void finish(Suspension call) {
        call.claimEnd();
    }

    /** Returns or throws what the tail callee did, for an {@link Ending}. */
    public static Object outcome(Suspension call) throws Throwable {
        HookedSuspension hooked = (HookedSuspension) call;
        if (hooked.thrown != null) throw hooked.thrown;
        return hooked.result;
    }

    @Override
    Object end(Object result, Throwable thrown) throws Throwable {
        this.result = result;
        this.thrown = thrown;
        return ending == null ? outcome(this) : ending.end(this);
    }

    @Override
    Object unlinked(Object continuation, Throwable cause) {
        throw new IllegalStateException(
                "A hook on a suspend function cannot run, because classweave's runtime cannot load the Kotlin library."
                        + " Put both in the same class loader.",
                cause);
    }
}
