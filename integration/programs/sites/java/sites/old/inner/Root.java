package sites.old.inner;

public class Root {
    public String describe() {
        return getClass().getName() + " on " + Root.class.getName();
    }
}
