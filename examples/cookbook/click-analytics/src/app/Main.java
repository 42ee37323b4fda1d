package app;

public final class Main {
    private Main() {}

    static void save(View view) {
        System.out.println("saved");
    }

    public static void main(String[] arguments) {
        View buy = new View("buy", view -> System.out.println("bought"));
        View save = new View("save", Main::save);
        View help = new View("help", new View.OnClickListener() {
            @Override
            public void onClick(View view) {
                System.out.println("helped");
            }
        });
        buy.clickAt(0);
        buy.clickAt(120);
        save.clickAt(200);
        help.clickAt(300);
    }
}
