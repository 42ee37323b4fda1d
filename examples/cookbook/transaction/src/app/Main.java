package app;

public final class Main {
    private Main() {}

    @Transactional
    static void transfer(int amount) {
        if (amount > 100) throw new IllegalStateException("not enough money");
    }

    public static void main(String[] arguments) {
        transfer(30);
        try {
            transfer(500);
        } catch (IllegalStateException refused) {
            System.out.println("the caller still gets the exception");
        }
    }
}
