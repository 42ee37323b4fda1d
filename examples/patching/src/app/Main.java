package app;

import vendor.Client;

public class Main {
    @SuppressWarnings("deprecation")
    public static void main(String[] args) throws Exception {
        Client client = new Client("shop.example");
        System.out.println(client.send("ping"));
        System.out.println("failures: " + client.failures());
        System.out.println("timeout: " + client.timeout());
        System.out.println("user: " + client.user());
        System.out.println("reports usage: " + client.reportsUsage());
        System.out.println("deprecated: " + Client.class.getMethod("user").isAnnotationPresent(Deprecated.class));
    }
}
