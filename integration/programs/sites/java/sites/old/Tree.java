package sites.old;

import sites.old.inner.Root;

public class Tree<T> extends Root {
    public class Branch<U> {}

    public static String grow() {
        class Leaf {}
        return Leaf.class.getSimpleName() + " in " + Leaf.class.getEnclosingMethod();
    }
}
