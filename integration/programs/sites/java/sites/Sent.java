package sites;

import java.util.Collection;
import java.util.function.Supplier;

/** Where the uses in {@link Redirects} are sent. */
final class Sent {
    private Sent() {}

    static class Spare extends Redirects.Part {
        Spare(String name) {
            super("spare " + name);
        }

        Spare(int number) {
            super(-number);
        }

        @Override
        String kind() {
            return "[" + super.kind() + "]";
        }
    }

    static long currentTimeMillis() {
        return 42;
    }

    static String greet(Object unspecific, Object name) {
        return "the wrong overload";
    }

    static String greet(Redirects.Greeter greeter, String name) {
        Supplier<String> later = new Supplier<String>() {
            @Override
            public String get() {
                return greeter.greet(name);
            }
        };
        return "(" + later.get() + ")";
    }

    static boolean addTwice(Collection<Object> all, Object one) {
        return all.add(one) && all.add(one);
    }

    static String tell(String caller, String site) {
        return caller + " wanted " + site;
    }

    static long balance(Redirects.Account account) {
        return account.balance + 100;
    }

    static void balance(Redirects.Account account, long value) {
        account.balance = 2 * value;
    }

    static String bank() {
        return Redirects.Account.bank + " bank";
    }

    static void bank(String name) {
        Redirects.Account.bank = "the " + name;
    }

    static Redirects.Tool tool(String name, long weight) {
        return new Redirects.Tool("made " + name, weight);
    }
}
