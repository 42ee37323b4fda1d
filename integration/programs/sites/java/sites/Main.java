package sites;

/** Prints what each action has made of its part of the program. It is Java 8 source, for every javac. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        Redirects.run();
        Removals.run(arguments.length == 0);
        Shapes.run();
    }

    static void show(String what, Object value) {
        System.out.println(what + ": " + value);
    }
}
