package app;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Arguments and results of every kind. */
public class Shop {
    enum Size { SMALL }

    record Item(String name) {
        @Override public String toString() { return "item " + describe(this); }
    }

    static String describe(Item item) { return item.name; }

    Shop(int shelves) {}

    long checkout(String user, int items) { return items * 2L; }

    static char primitives(boolean z, byte b, char c, short s, long j, float f, double d) { return c; }

    static void take(Object value) {}

    static boolean login(String user, char[] passWord, String API_KEY, int digits) { return true; }

    static String issueToken(String user) { return "s3cret"; }

    static double fail(double price) { throw new IllegalStateException("s3cret"); }

    public static void main(String[] args) {
        new Shop(4).checkout("ann", 3);
        primitives(true, (byte) -1, '\n', (short) 2, 1L << 40, 0.1f, 0.25);
        login("ann", "s3cret".toCharArray(), "s3cret", 1234);
        issueToken("s3cret");
        try {
            fail(1.5);
        } catch (IllegalStateException expected) {
            take("a\"b\\c\n\033[2J\u202e\ud800 \ud83d\ude00");
        }
        take("x".repeat(5000));
        take(new int[100]);
        List<Object> loop = new ArrayList<>();
        loop.add(loop);
        take(loop);
        take(List.of(Size.SMALL, String.class, new BigDecimal("1.50"), Map.of("db.password", "s3cret")));
        take(Path.of("notes.txt"));
        take(new Item("pen"));
    }
}
