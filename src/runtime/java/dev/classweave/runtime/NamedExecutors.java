package dev.classweave.runtime;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;

/** Where the {@code thread-names} pack sends calls of {@link Executors}, with their maker. Only woven code uses it. */
public final class NamedExecutors implements ThreadFactory {
    private final ThreadFactory plain = Executors.defaultThreadFactory();
    private final String prefix;

    private NamedExecutors(String maker) {
        prefix = prefix(maker);
    }

    /** The class of the method {@code maker}, which is a selector, and a slash. */
    static String prefix(String maker) {
        return maker.substring(0, maker.indexOf("::")) + "/";
    }

    @Override
    public Thread newThread(Runnable task) {
        Thread thread = plain.newThread(task);
        thread.setName(prefix + thread.getName());
        return thread;
    }

    public static ThreadFactory defaultThreadFactory(String maker) {
        return new NamedExecutors(maker);
    }

    public static ExecutorService newFixedThreadPool(int threads, String maker) {
        return Executors.newFixedThreadPool(threads, new NamedExecutors(maker));
    }

    public static ExecutorService newCachedThreadPool(String maker) {
        return Executors.newCachedThreadPool(new NamedExecutors(maker));
    }

    public static ExecutorService newSingleThreadExecutor(String maker) {
        return Executors.newSingleThreadExecutor(new NamedExecutors(maker));
    }

    public static ScheduledExecutorService newScheduledThreadPool(int core, String maker) {
        return Executors.newScheduledThreadPool(core, new NamedExecutors(maker));
    }

    public static ScheduledExecutorService newSingleThreadScheduledExecutor(String maker) {
        return Executors.newSingleThreadScheduledExecutor(new NamedExecutors(maker));
    }
}
