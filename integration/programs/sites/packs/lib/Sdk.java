package lib;

import android.util.Log;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A library that starts threads, logs and asks for a hardware address. */
public final class Sdk {
    private Sdk() {}

    static final class Worker extends Thread {
        Worker() {}

        Worker(String name) {
            super(name);
        }
    }

    static void show(String name) {
        System.out.println(name.replaceAll("[0-9]+", "N"));
    }

    static void show(ExecutorService pool) throws Exception {
        show(pool.submit(() -> Thread.currentThread().getName()).get());
        pool.shutdown();
    }

    static void show(Timer timer) throws Exception {
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        timer.schedule(new TimerTask() {
            @Override
            public void run() {
                thread.complete(Thread.currentThread());
            }
        }, 0);
        show(thread.get().getName() + " " + thread.get().isDaemon());
        timer.cancel();
    }

    public static void main(String[] arguments) throws Exception {
        ThreadFactory factory = Thread::new;
        show(new Thread(() -> {}).getName() + " " + factory.newThread(null).getName() + " " + new Thread("own").getName());
        show(new Worker().getName() + " " + new Worker("own").getName());
        show(new Timer());
        show(new Timer(true));
        show(Executors.newFixedThreadPool(1));
        show(Executors.newCachedThreadPool());
        show(Executors.newSingleThreadExecutor());
        show(Executors.newScheduledThreadPool(1));
        show(Executors.newSingleThreadScheduledExecutor());
        show(Executors.newFixedThreadPool(1, Executors.defaultThreadFactory()));
        show(new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()));
        show(new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.AbortPolicy()));
        show(Executors.newFixedThreadPool(1, task -> new Thread(task, "own")));

        Log.d("gone tag", "gone with " + arguments.length);
        Log.e("gone tag", "gone too", new IllegalStateException());
        Log.wtf("sdk", "stays");
        NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress()).getHardwareAddress();
    }
}
