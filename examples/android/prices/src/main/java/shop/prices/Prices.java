package shop.prices;

public final class Prices {
    private Prices() {}

    public static int of(int items) {
        return items * 10;
    }
}
