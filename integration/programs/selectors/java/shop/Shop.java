package shop;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** One of each thing that a selector can tell apart. It is only ever listed, and never run. */
public class Shop implements Comparable<Shop> {
    static final List<Shop> ALL = new ArrayList<>();
    protected volatile int stock;
    @Timed String owner;

    public int getStock() {
        return stock;
    }

    public void restock(int[] amounts) {
        for (int amount : amounts) {
            stock += amount;
        }
    }

    @Timed
    public void restock(String name, int amount) throws InterruptedException {
        synchronized (ALL) {
            Thread.sleep(amount);
        }
    }

    @Override
    public int compareTo(Shop other) {
        return Integer.compare(stock, other.stock);
    }

    List<Listener<String>> listeners() {
        Listener<String> anonymous = new Listener<>() {
            @Override
            public void on(String event) {
                System.out.println(event);
            }
        };
        return List.of(anonymous, event -> System.out.println(owner), Shop::announce);
    }

    private static void announce(String event) {
        System.out.println(event);
    }

    @interface Timed {}

    interface Listener<T> {
        void on(T event);
    }

    @Timed
    protected static class Till {
        Runnable open() {
            return () -> ALL.clear();
        }
    }

    static class Worker extends Thread {
        Worker() {
            super(new Thread());
        }

        Supplier<Thread> rest() throws InterruptedException {
            sleep(1);
            return Thread::new;
        }
    }

    static class Door {
        public void close() {}
    }

    static class Gate extends Door implements java.io.Closeable {}
}
