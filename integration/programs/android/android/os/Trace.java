package android.os;

/** Stands in for the system trace, with its limit as an error. */
public final class Trace {
    private Trace() {}

    public static void beginSection(String name) {
        System.out.println(name.length() > 127 ? "over the limit" : "begin " + name);
    }

    public static void endSection() {
        System.out.println("end");
    }
}
