package app;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.out.println("loaded: " + sdk.Ads.load("banner"));
    }
}
