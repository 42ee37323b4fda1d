package dev.classweave.runtime;

/**
 * Loads what the runtime will need after a container has closed its class loader. Tomcat's then refuses even the JDK's
 * classes, but the JVM never asks a loader twice for one name.
 */
final class Preloader {
    /** The build script puts here the runtime's own classes, by their simple names, and the JDK's that they use. */
    private static final String USED = "@USED@";

    private Preloader() {}

    static void loadAll() {
        for (String name : USED.split(" ")) {
            boolean isOwn = !name.startsWith("java.");
            try {
                String whole = isOwn ? "dev.classweave.runtime." + name : name;
                Class<?> loaded = Class.forName(whole, false, Preloader.class.getClassLoader());
                // This links the class, for which the verifier may load others.
                if (isOwn) loaded.getDeclaredConstructors();
            } catch (ClassNotFoundException | LinkageError absent) {
                // It serves Kotlin, which this program does not have.
            }
        }
    }
}
