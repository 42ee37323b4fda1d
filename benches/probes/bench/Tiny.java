package bench;

/** One tiny method three times over, so that each way of timing has a copy of its own. */
final class Tiny {
    private Tiny() {}

    static long plain(long x) {
        return x * 31 + 7;
    }

    static long woven(long x) {
        return x * 31 + 7;
    }

    static long flightRecorded(long x) {
        return x * 31 + 7;
    }
}
