package app;

import lib.Base;
import lib.Outer;

public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Outer.Client client = new Outer.Client();
        Outer.Client subclass = new Outer.Client("b") {
            @Override
            public String name() {
                return "subclass";
            }
        };
        System.out.println(Base.EVENTS.toString().trim());
        System.out.println(client.describe() + ", " + subclass.describe());
        System.out.println(client.send());
        System.out.println(client.other() + " " + new Outer.Greeter() {}.greet());
    }
}
