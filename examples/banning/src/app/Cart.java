package app;

import java.util.Date;

public class Cart {
    private long lastUsed;

    public void touch() {
        lastUsed = System.currentTimeMillis();
    }

    public String describe() {
        return "last used " + new Date(lastUsed).toInstant();
    }

    @PrintsOnPurpose
    public void print() {
        System.out.println(describe().toUpperCase());
    }
}
