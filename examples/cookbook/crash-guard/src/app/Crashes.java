package app;

public final class Crashes {
    private Crashes() {}

    public static void report(RuntimeException crash, String site) {
        System.out.println("caught in " + site + ": " + crash.getMessage());
    }
}
