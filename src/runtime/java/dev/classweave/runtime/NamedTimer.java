package dev.classweave.runtime;

import java.util.Timer;

/** What the {@code thread-names} pack makes in place of a timer, in the manner of {@link NamedThread}. */
public class NamedTimer extends Timer {
    public NamedTimer(String maker) {
        this(false, maker);
    }

    public NamedTimer(boolean isDaemon, String maker) {
        super(NamedExecutors.prefix(maker) + "Timer", isDaemon);
    }

    public NamedTimer(String name, String maker) {
        super(name);
    }

    public NamedTimer(String name, boolean isDaemon, String maker) {
        super(name, isDaemon);
    }
}
