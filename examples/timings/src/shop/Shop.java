package shop;

public class Shop {
    public static void main(String[] args) {
        checkout(3);
        try {
            checkout(0);
        } catch (IllegalArgumentException refused) {
            System.out.println("refused: " + refused.getMessage());
        }
    }

    @Measured
    static int checkout(int items) {
        if (items == 0) throw new IllegalArgumentException("the cart is empty");
        return price(items);
    }

    @Measured
    static int price(int items) {
        return items * 10;
    }
}
