package sites;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

final class Redirects {
    private Redirects() {}

    static class Greeter {
        String greet(String name) {
            return "hello " + name;
        }
    }

    static class Heir extends Greeter {}

    static class Loud extends Greeter {
        @Override
        String greet(String name) {
            return super.greet(name) + "!";
        }
    }

    static class Account {
        static String bank = "first";
        long balance;
    }

    static class Part {
        final String name;

        Part(String name) {
            this.name = name;
        }

        Part(int number) {
            this("number " + number);
        }

        String kind() {
            return "part " + name;
        }
    }

    static class Wheel extends Part {
        Wheel() {
            super("wheel");
        }

        Wheel(int number) {
            super(number);
        }

        @Override
        String kind() {
            return "round " + super.kind();
        }
    }

    static class Tool {
        final String name;

        Tool(String name, long weight) {
            this.name = name + weight;
        }
    }

    static class Box extends Part {
        Box(boolean isBig) {
            super(new Tool(isBig ? "big" : "small", 1).name);
        }
    }

    interface Clock {
        static LongSupplier system() {
            return System::currentTimeMillis;
        }

        static Function<String, String> greeter(Heir heir) {
            return heir::greet;
        }
    }

    /** It holds both a replacement and code that is redirected to it. */
    static String lineSeparator() {
        return "<" + realSeparator().length() / 3 + ">";
    }

    private static String realSeparator() {
        return System.lineSeparator();
    }

    static Supplier<String> untouched() {
        return Redirects::secret;
    }

    static Supplier<String> touched() {
        return Redirects::secret;
    }

    static String secret() {
        return "secret";
    }

    static void run() {
        Main.show("static", System.currentTimeMillis());
        Main.show("beside its replacement", System.lineSeparator());
        Main.show("inherited", new Heir().greet("ann"));
        Main.show("super", new Loud().greet("bob"));
        List<Serializable> list = new ArrayList<>();
        list.add("x");
        Main.show("interface", list);

        Function<Greeter, Function<String, String>> bound = greeter -> greeter::greet;
        Main.show("references", Clock.system().getAsLong() + " " + bound.apply(new Loud()).apply("cy"));
        Main.show("bound to a subtype", Clock.greeter(new Heir()).apply("di"));
        Main.show("one of two references", touched().get() + " " + untouched().get());

        Account account = new Account();
        account.balance = 5;
        account.balance += 1;
        Account.bank = "second";
        Main.show("fields", account.balance + " " + Account.bank);

        Function<String, Part> maker = Part::new;
        Main.show("subclass", new Part("bolt").kind() + ", " + maker.apply("nut").kind() + ", " + new Part(1).kind());
        Main.show("its subclasses", new Wheel().kind() + ", " + new Wheel(2).kind());
        boolean isEven = list.size() % 2 == 0;
        Main.show("factory", new Tool(isEven ? new Tool("saw", isEven ? 1 : 2).name : "", 3).name);
        Main.show("factory before super", new Box(isEven).name);
    }
}
