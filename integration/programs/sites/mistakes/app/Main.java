package app;

import java.io.Serializable;
import java.util.function.LongSupplier;

/** Things for wrong rules to aim at. */
public class Main {
    interface Job {
        int work();

        default void rest() {}
    }

    interface Nap {
        default void rest() {}
    }

    sealed interface Closed permits Only {}

    static final class Only implements Closed, Job {
        @Override
        public int work() {
            return 1;
        }
    }

    static class Base {
        Base() {}

        int work() {
            return 0;
        }
    }

    static class Child extends Base {
        int other() {
            return super.work();
        }
    }

    static final class Last extends Base {}

    abstract static class Vague extends Base {}

    static class Rival extends Base {
        int other() {
            return 0;
        }
    }

    static class Picky extends Base {
        Picky(int size) {}
    }

    static class Lonely {
        private Lonely() {}
    }

    class Inner {
        Main outer() {
            return Main.this;
        }
    }

    static int count;

    static int log(String text) {
        return 0;
    }

    static long run() {
        count = log("a" + count);
        log(System.getProperty("key"));
        LongSupplier clock = System::nanoTime;
        LongSupplier stored = (LongSupplier & Serializable) System::currentTimeMillis;
        Job job = () -> new Base().work() + new Helper().size();
        return System.nanoTime() + clock.getAsLong() + stored.getAsLong() + job.work();
    }
}

class Helper {
    int size() {
        return 0;
    }
}

class Bigger extends Helper {
    @Override
    int size() {
        return 1;
    }
}
