package bench;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The cost of one call of a tiny method. */
@State(Scope.Thread)
public class Call {
    long x = 1;
    long nanos;

    @Benchmark
    public long bare() {
        return Tiny.plain(x);
    }

    @Benchmark
    public long clocked() {
        long start = System.nanoTime();
        long result = Tiny.plain(x);
        nanos += System.nanoTime() - start;
        return result;
    }

    @Benchmark
    public long woven() {
        return Tiny.woven(x);
    }

    @Benchmark
    public long flightRecorded() {
        return Tiny.flightRecorded(x);
    }
}
