package app;

import hook.H;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.Arrays;
import java.util.function.Function;

/** Prints a line for each scenario: its name, what the hooks noted, and its outcome. */
public final class Main {
    interface Scenario {
        Object run() throws Throwable;
    }

    interface Action {
        void run() throws Throwable;
    }

    private Main() {}

    static void show(String name, Scenario scenario) {
        Object outcome;
        try {
            outcome = scenario.run();
        } catch (Throwable thrown) {
            outcome = "threw " + thrown;
        }
        System.out.println(name + ": " + H.EVENTS + " " + outcome);
        H.EVENTS.clear();
    }

    static void act(String name, Action action) {
        show(name, () -> {
            action.run();
            return "done";
        });
    }

    @SuppressWarnings("unchecked")
    static <T> T stored(T value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    @SuppressWarnings("deprecation")
    public static void main(String[] arguments) {
        Methods methods = new Methods();
        show("returns", () -> methods.divide(9, 2));
        show("throws", () -> methods.divide(9, 0));
        act("after throws", Methods::shielded);
        act("before throws", Methods::refused);
        show("constructor", () -> new Methods(3));
        act("overloads", () -> Methods.overloads(1, 2, "three", true));
        act("annotations", () -> {
            new Methods.Tagged().inherits();
            new Methods.Tagged().states();
        });
        show("skip", () -> Methods.gated(-1) + " " + Methods.gated(1) + " " + Methods.boxed());
        show("guard", () -> Methods.risky(0) + " " + Methods.risky(1));
        show("guard misses", () -> Methods.risky(2));
        show("guard by default", () -> Methods.careless(false));
        show("guard spares errors", () -> Methods.careless(true));
        show("proceed twice", () -> methods.scale(4, 2));
        show("never proceed", () -> Methods.replaced(3));
        show("proceed later", () -> {
            methods.locked();
            H.note("returned");
            H.kept.proceed();
            java.lang.reflect.Method locked = Methods.class.getDeclaredMethod("locked");
            return locked + " " + locked.isAnnotationPresent(Deprecated.class);
        });
        show("wrong count", () -> H.kept.proceed(1, 2));
        show("rule order", () -> Methods.stacked(" a "));
        show("line", Methods::line);
        show("serial id", () -> ObjectStreamClass.lookup(Methods.Stored.class).getSerialVersionUID());
        show("stored", () -> stored(new Methods.Stored()).get("a"));
        show("interface", () -> new Methods.Greeter() {}.greet("a") + ", " + Methods.Greeter.wave("b"));

        show("before this(...)", () -> new Calls("a").held);
        Calls calls = new Calls("");
        H.EVENTS.clear();
        show("super call", calls::name);
        show("protected and private", calls::inherited);
        show("references", Calls::references);
        show("excepted", Calls::excepted);
        show("converted", Calls::converted);
        show("serializable", () -> {
            Function<String, String> copy = stored(stored(Calls.serializable("a")));
            return copy.apply("b");
        });
        show("guarded call", () -> Calls.guarded(Arrays.asList("1", "x", "3")));
        show("skipped call", Calls::skipped);
        show("interface initialiser", () -> Calls.Constants.VALUE);

        act("listeners", () -> new Listeners().all(8));
        show("gates", Listeners::gates);
    }
}
