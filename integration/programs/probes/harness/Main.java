package harness;

import app.Work;
import dev.classweave.runtime.Probes;
import java.io.File;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Runs the scenario that its argument names. The tests weave {@code app} and leave this package alone. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        Main.class.getDeclaredMethod(args[0]).invoke(null);
    }

    static void once() {
        Work.leaf(1);
    }

    static void planted() throws InterruptedException {
        Work.request();
    }

    static void threads() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 200; i++) threads.add(new Thread(Main::mixedCalls, "worker \"" + i + "\""));
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
    }

    private static void mixedCalls() {
        Work.fibonacci(10);
        new Work.Child(1);
        attempt(() -> new Work.Child(-1));
        attempt(() -> Work.fails(1));
    }

    private static void attempt(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException expected) {
            // Only the counts matter.
        }
    }

    static void exitInside() {
        Work.run(() -> {
            sleep(50);
            System.exit(0);
        });
    }

    static void endlessStacks() throws InterruptedException {
        Work.run(() -> {
            sleep(300);
            Work.left(20);
        });
        Thread deep = new Thread(null, () -> Work.dive(1_000_000), "deep", 512 << 20);
        deep.start();
        deep.join();
    }

    /** A million in all, and up to ten thousand at a time. */
    static void virtualThreads() throws Exception {
        ExecutorService executor =
                (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        Semaphore room = new Semaphore(10_000);
        for (int i = 0; i < 1_000_000; i++) {
            room.acquire();
            executor.execute(() -> {
                Work.run(Thread::yield);
                Work.leaf(1);
                room.release();
            });
        }
        room.acquire(10_000);
    }

    static void control() throws Exception {
        CountDownLatch called = new CountDownLatch(1);
        Thread idle = new Thread(() -> {
            Work.dive(3);
            called.countDown();
            sleep(Long.MAX_VALUE);
        });
        idle.setDaemon(true);
        idle.start();
        called.await();
        Work.leaf(1);
        Probes.writeProfile(new File("before.json"));
        Probes.reset();
        Work.run(() -> Probes.setEnabled(false));
        Work.leaf(2);
        System.out.println(Probes.isEnabled());
        Work.run(() -> Probes.setEnabled(true));
        Work.leaf(3);
        Work.leaf(4);
        System.out.print(Probes.table());
        File periodic = new File("new/folder/periodic.json");
        Probes.writeProfileEvery(periodic, 10, TimeUnit.MILLISECONDS);
        while (!periodic.exists()) sleep(10);
        Probes.stopWriting();
    }

    static void allocation() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long bytes = 0;
        for (int round = 0; round < 2; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 100_000; i++) Work.leaf(i);
            bytes = threads.getCurrentThreadAllocatedBytes() - before;
        }
        System.out.println(bytes / 100_000 + " bytes a call");
    }

    static void twoLoaders() throws Exception {
        URL[] woven = {Work.class.getProtectionDomain().getCodeSource().getLocation()};
        for (int calls = 1; calls <= 2; calls++) {
            Class<?> work = new URLClassLoader(woven, null).loadClass("app.Work");
            for (int i = 0; i < calls; i++) work.getMethod("leaf", int.class).invoke(null, i);
        }
    }

    /** One thread holds the replaced stream while it waits for another, which logs. */
    static void replacedStreams() {
        PrintStream real = System.out;
        StringBuilder captured = new StringBuilder();
        PrintStream replaced = new PrintStream(new OutputStream() {
            @Override
            public void write(int b) {
                Thread other = new Thread(() -> Work.leaf(b), "other");
                other.start();
                while (other.isAlive()) sleep(1);
                captured.append((char) Work.leaf(b));
            }
        });
        System.setOut(replaced);
        System.setErr(replaced);
        System.err.print("a");
        real.println("captured " + captured);
    }

    /** The first probe of all runs on a full stack. */
    private static int unwoundLevels;

    static void overflowFirst() {
        overflow();
        Work.dive(0);
    }

    /** The runtime is loaded by then, but has yet to show a value. */
    static void overflowSecond() {
        Work.aNameThatWithItsClassIsFarLongerThanTheOneHundredAndTwentySevenCharactersWhichTheSystemTraceOfAndroidAllowsForOneSection();
        overflowFirst();
    }

    /** Runs a probe at each of the deepest levels, so that its set-up meets every small amount of room. */
    private static void overflow() {
        try {
            overflow();
        } catch (StackOverflowError full) {
            Work.leaf(1);
            if (++unwoundLevels < 1000) throw full;
        }
    }

    static void sections() {
        Work.run(() -> attempt(() -> Work.fails(1)));
        Work.run(() -> Probes.setEnabled(false));
        Work.run(() -> Probes.setEnabled(true));
        Work.aNameThatWithItsClassIsFarLongerThanTheOneHundredAndTwentySevenCharactersWhichTheSystemTraceOfAndroidAllowsForOneSection();
    }

    private static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
    }
}
