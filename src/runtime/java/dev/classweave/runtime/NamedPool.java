package dev.classweave.runtime;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** What the {@code thread-names} pack makes in place of a pool, in the manner of {@link NamedThread}. */
public class NamedPool extends ThreadPoolExecutor {
    public NamedPool(int core, int most, long idle, TimeUnit unit, BlockingQueue<Runnable> queue, String maker) {
        super(core, most, idle, unit, queue, NamedExecutors.defaultThreadFactory(maker));
    }

    public NamedPool(int core, int most, long idle, TimeUnit unit, BlockingQueue<Runnable> queue,
            RejectedExecutionHandler handler, String maker) {
        super(core, most, idle, unit, queue, NamedExecutors.defaultThreadFactory(maker), handler);
    }

    public NamedPool(int core, int most, long idle, TimeUnit unit, BlockingQueue<Runnable> queue,
            ThreadFactory factory, String maker) {
        super(core, most, idle, unit, queue, factory);
    }

    public NamedPool(int core, int most, long idle, TimeUnit unit, BlockingQueue<Runnable> queue,
            ThreadFactory factory, RejectedExecutionHandler handler, String maker) {
        super(core, most, idle, unit, queue, factory, handler);
    }
}
