package sdk;

/** Stands for a library whose source you do not have. */
public final class Ads {
    private Ads() {}

    public static boolean load(String unit) {
        throw new IllegalStateException("no fill for " + unit);
    }
}
