package app;

import vendor.Client;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Client client = new Client();
        client.timeout = 60;
        System.out.println(client.describe());
    }
}
