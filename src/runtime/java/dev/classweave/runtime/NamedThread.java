package dev.classweave.runtime;

/**
 * What the {@code thread-names} pack makes in place of a thread. Only woven code uses it.
 *
 * <p>Each constructor takes its maker last. Those that take a name keep it; they are for subclasses that call both
 * kinds.
 */
@SuppressWarnings("this-escape")
public class NamedThread extends Thread {
    public NamedThread(String maker) {
        setName(NamedExecutors.prefix(maker) + getName());
    }

    public NamedThread(Runnable task, String maker) {
        this(null, task, maker);
    }

    public NamedThread(ThreadGroup group, Runnable task, String maker) {
        super(group, task);
        setName(NamedExecutors.prefix(maker) + getName());
    }

    public NamedThread(String name, String maker) {
        super(name);
    }

    public NamedThread(ThreadGroup group, String name, String maker) {
        super(group, name);
    }

    public NamedThread(Runnable task, String name, String maker) {
        super(task, name);
    }

    public NamedThread(ThreadGroup group, Runnable task, String name, String maker) {
        super(group, task, name);
    }

    public NamedThread(ThreadGroup group, Runnable task, String name, long stackSize, String maker) {
        super(group, task, name, stackSize);
    }
}
