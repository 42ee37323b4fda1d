package shop;

public class Shop {
    public static void main(String[] args) {
        System.out.println("ann pays " + new Shop().checkout("ann", 3));
    }

    int checkout(String user, int items) {
        return items * 10;
    }
}
