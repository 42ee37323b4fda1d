package harness;

import app.Calls;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Runs probes at each of the deepest levels of the stack, so that their set-up meets every small amount of room. Then it
 * prints those of the classes in {@code classes.txt} that can no longer be initialised. It has no lambdas and little
 * else, so as to leave the JDK's classes for the probes to initialise.
 */
public final class Main {
    private static final int LEVELS = 1_000;

    private static int unwoundLevels;
    private static Object[] values = {};
    private static CompletableFuture<?> future;

    private Main() {}

    public static void main(String[] args) throws Exception {
        String words = " " + String.join(" ", args) + " ";
        if (words.contains(" child ")) {
            URL[] path = {new File("out").toURI().toURL()};
            Class<?> copy = new URLClassLoader(path, null).loadClass("harness.Main");
            copy.getMethod("main", String[].class).invoke(null, (Object) words.replace("child", "").split(" "));
            return;
        }
        // Loading the program's own class is no part of the test.
        Class.forName("app.Calls");
        if (words.contains(" loaded ")) loadRuntime();
        if (words.contains(" future ")) future = new CompletableFuture<>();
        if (words.contains(" values ")) values = values();
        if (words.contains(" warm ")) Calls.warmUp(1);
        if (words.contains(" deep ")) overflow();
        probe();
        if (words.contains(" deep ")) printBrokenClasses();
    }

    /** Loading a class takes much stack, which would otherwise keep the set-up away from the deepest levels. */
    private static void loadRuntime() throws ClassNotFoundException {
        for (String file : new File("out/dev/classweave/runtime").list()) {
            try {
                Class.forName("dev.classweave.runtime.".concat(file.replace(".class", "")));
            } catch (NoClassDefFoundError noKotlin) {
                // No probe here needs it.
            }
        }
    }

    private static Object[] values() {
        return new Object[] {
            "\u0416\u4e2d",
            (short) 1,
            new byte[1],
            new short[1],
            new BigDecimal(12345),
            LocalDate.of(2000, 1, 1).atStartOfDay(),
            Optional.of(1),
            Collections.unmodifiableList(new ArrayList<>())
        };
    }

    private static void overflow() {
        try {
            overflow();
        } catch (StackOverflowError full) {
            probe();
            if (++unwoundLevels < LEVELS) throw full;
        }
    }

    private static void probe() {
        Calls.plain();
        for (Object value : values) Calls.with(value);
        if (future != null) Calls.later(future);
    }

    private static void printBrokenClasses() throws IOException {
        try (BufferedReader names = new BufferedReader(new FileReader("classes.txt"))) {
            for (String name; (name = names.readLine()) != null; ) {
                try {
                    Class.forName(name);
                } catch (ClassNotFoundException generated) {
                    // The JVM made it for that run alone.
                } catch (NoClassDefFoundError broken) {
                    System.out.println(name);
                }
            }
        }
    }
}
