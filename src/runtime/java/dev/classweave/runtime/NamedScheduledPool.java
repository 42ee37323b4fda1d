package dev.classweave.runtime;

import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;

/** What the {@code thread-names} pack makes in place of a scheduled pool, in the manner of {@link NamedThread}. */
public class NamedScheduledPool extends ScheduledThreadPoolExecutor {
    public NamedScheduledPool(int core, String maker) {
        super(core, NamedExecutors.defaultThreadFactory(maker));
    }

    public NamedScheduledPool(int core, RejectedExecutionHandler handler, String maker) {
        super(core, NamedExecutors.defaultThreadFactory(maker), handler);
    }

    public NamedScheduledPool(int core, ThreadFactory factory, String maker) {
        super(core, factory);
    }

    public NamedScheduledPool(int core, ThreadFactory factory, RejectedExecutionHandler handler, String maker) {
        super(core, factory, handler);
    }
}
