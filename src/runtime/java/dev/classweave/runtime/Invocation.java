package dev.classweave.runtime;

import java.util.Arrays;

/** A {@link Call} whose subclass is generated beside a woven class. Only woven code uses it. */
public abstract class Invocation implements Call {
    private final int method;
    /** All that the code takes: a receiver, captured values and a continuation may stand around the arguments. */
    private final Object[] values;
    private final boolean hasReceiver;
    private final int first;
    private final int count;
    private final String site;

    /** The arguments are the {@code count} values from {@code first} on. */
    protected Invocation(int method, Object[] values, boolean hasReceiver, int first, int count, String site) {
        this.method = method;
        this.values = values;
        this.hasReceiver = hasReceiver;
        this.first = first;
        this.count = count;
        this.site = site;
    }

    /** Runs the moved code that has this number. */
    protected abstract Object run(int method, Object[] values) throws Throwable;

    @Override
    public final Object proceed() throws Throwable {
        return run(method, values);
    }

    @Override
    public final Object proceed(Object... args) throws Throwable {
        if (args == null || args.length != count) {
            String given = args == null ? "a null array" : String.valueOf(args.length);
            throw new IllegalArgumentException(site + " takes " + count + " argument(s), and proceed got " + given);
        }
        Object[] changed = values.clone();
        System.arraycopy(args, 0, changed, first, count);
        return run(method, changed);
    }

    @Override
    public final Object[] args() {
        return Arrays.copyOfRange(values, first, first + count);
    }

    @Override
    public final Object receiver() {
        return hasReceiver ? values[0] : null;
    }

    @Override
    public final String site() {
        return site;
    }

    @Override
    public final String toString() {
        return site;
    }
}
