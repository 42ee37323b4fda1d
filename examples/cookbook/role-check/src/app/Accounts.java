package app;

@RequiresRole
final class Accounts {
    void list() {
        System.out.println("listed");
    }

    @RequiresRole("admin")
    void delete(String name) {
        System.out.println("deleted " + name);
    }
}
