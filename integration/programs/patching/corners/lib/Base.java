package lib;

@SuppressWarnings("this-escape")
public abstract class Base {
    public static final StringBuilder EVENTS = new StringBuilder();
    protected String inherited = "inherited";

    protected Base(String ignored) {
        EVENTS.append(early());
    }

    protected abstract String early();

    protected String kind() {
        return "base";
    }
}
