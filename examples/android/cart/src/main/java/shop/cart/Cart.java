package shop.cart;

public class Cart {
    private int items;

    public synchronized void add(int count) {
        items += count;
    }

    public synchronized int items() {
        return items;
    }
}
