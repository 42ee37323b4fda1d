package app;

public final class Main {
    private static int runs;

    private Main() {}

    @Cached
    static long fibonacci(int n) {
        runs++;
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    public static void main(String[] arguments) {
        System.out.println("fibonacci(80) = " + fibonacci(80) + " in " + runs + " runs");
    }
}
