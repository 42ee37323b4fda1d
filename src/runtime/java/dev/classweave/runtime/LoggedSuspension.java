package dev.classweave.runtime;

/** A logged call of a suspend function, which prints its exit line when it really ends. Only woven code uses it. */
public final class LoggedSuspension extends Suspension {
    private final String owner;
    private final String name;
    private final int flags;

    private LoggedSuspension(String owner, String name, int flags) {
        this.owner = owner;
        this.name = name;
        this.flags = flags;
    }

    /** Begins a call. */
    public static Suspension begin(String owner, String name, int flags) {
        return Recorder.active() == null ? null : new LoggedSuspension(owner, name, flags);
    }

    @Override
    Object end(Object result, Throwable thrown) throws Throwable {
        if (thrown != null) {
            Log.threw(thrown, owner, name, flags);
            throw thrown;
        }
        if ((flags & (Log.HIDE_RESULT | Log.NO_RESULT)) != 0) Log.returned(owner, name, flags);
        else Log.returned(result, owner, name, flags);
        return result;
    }
}
