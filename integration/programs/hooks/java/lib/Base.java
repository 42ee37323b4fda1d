package lib;

/** A superclass in another package, so that its protected method is checked. */
public class Base {
    protected String secret(String text) {
        return "secret " + text;
    }

    public String name() {
        return "base";
    }
}
