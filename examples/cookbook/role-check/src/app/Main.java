package app;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Accounts accounts = new Accounts();
        accounts.list();
        try {
            accounts.delete("ann");
        } catch (SecurityException refused) {
            System.out.println(refused.getMessage());
        }
    }
}
