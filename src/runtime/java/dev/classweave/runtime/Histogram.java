package dev.classweave.runtime;

import java.util.Arrays;

/**
 * How many calls took how long, in buckets of which eight span a doubling. Only the range in use takes memory.
 * One thread writes, and another may read meanwhile.
 */
final class Histogram {
    private static final int BITS = 3;
    private static final int STEP = 1 << BITS;

    /** The number of the first bucket, and then the counts. One array, so that a reader finds them in step. */
    private long[] cells;

    private Histogram() {}

    static Histogram of(long nanos) {
        Histogram histogram = new Histogram();
        histogram.cells = new long[1 + STEP];
        histogram.cells[0] = bucket(nanos) & -STEP;
        return histogram;
    }

    static int bucket(long nanos) {
        if (nanos < STEP) return (int) Math.max(0, nanos);
        int shift = Long.SIZE - 1 - BITS - Long.numberOfLeadingZeros(nanos);
        return shift * STEP + (int) (nanos >>> shift);
    }

    private static long middle(int bucket) {
        int shift = Math.max(0, bucket / STEP - 1);
        return ((long) (bucket - shift * STEP) << shift) + ((1L << shift) >> 1);
    }

    void add(int bucket, long count) {
        long index = bucket - cells[0] + 1;
        if (index < 1 || index >= cells.length) index = widen(bucket);
        cells[(int) index] += count;
    }

    /** Returns the bucket's index. */
    private int widen(int bucket) {
        int oldFirst = (int) cells[0];
        int first = Math.min(oldFirst, bucket & -STEP);
        int end = Math.max(oldFirst + cells.length - 1, (bucket & -STEP) + STEP);
        long[] wider = new long[1 + end - first];
        wider[0] = first;
        System.arraycopy(cells, 1, wider, 1 + oldFirst - first, cells.length - 1);
        cells = wider;
        return bucket - first + 1;
    }

    void addAll(Histogram other) {
        long[] theirs = other.cells;
        for (int index = 1; theirs != null && index < theirs.length; index++) {
            if (theirs[index] > 0) add((int) theirs[0] + index - 1, theirs[index]);
        }
    }

    long count() {
        long count = 0;
        for (int index = 1; index < cells.length; index++) count += cells[index];
        return count;
    }

    /** The time within which this many calls of a hundred ended. */
    long percentile(int percent) {
        long wanted = (count() * percent + 99) / 100;
        int index = 1;
        for (long seen = cells[1]; seen < wanted; seen += cells[index]) index++;
        return middle((int) cells[0] + index - 1);
    }

    String json() {
        return Arrays.toString(cells).replace(" ", "");
    }
}
