package dev.classweave.runtime;

/** The hook of the {@code privacy-audit} pack. Only woven code calls it. */
public final class Privacy {
    private Privacy() {}

    /** Prints who is about to use what. It is given no values, so it cannot leak any. */
    public static void report(String kind, String site, String caller) {
        Log.message(null, "privacy: " + caller + " uses " + site + " (" + kind + ")", Sinks.DEFAULT);
    }
}
