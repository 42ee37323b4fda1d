package shop;

import java.io.StringReader;
import prices.Prices;

public class Shop {
    enum Payment {
        CARD,
        CASH
    }

    record Order(String user, int items) {}

    static final class Receipts {
        private Receipts() {}

        static String heading(String language) {
            switch (language) {
                case "de":
                    return "Quittung";
                default:
                    return "Receipt";
            }
        }
    }

    public static void main(String[] args) {
        System.out.println("ann pays " + new Shop().checkout("ann", 3));
    }

    int checkout(String user, int items) {
        Order order = new Order(user, items);
        if (order.items() < 0) {
            throw new IllegalArgumentException(user);
        }
        try (StringReader note = new StringReader(Payment.CARD.name())) {
            return Prices.of(order.items());
        }
    }
}
