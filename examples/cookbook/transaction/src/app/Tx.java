package app;

record Tx(String name) {
    static Tx begin(String site) {
        System.out.println("begin " + site);
        return new Tx(site);
    }

    static void commit(Tx tx) {
        System.out.println("commit " + tx.name);
    }

    static void rollback(Tx tx, Throwable cause) {
        System.out.println("roll back " + tx.name + ": " + cause.getMessage());
    }
}
