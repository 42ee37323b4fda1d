package app;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Code for rules on calls. */
class Calls extends lib.Base {
    final String held;

    Calls(String text) {
        this(new StringBuilder(Target.echo(text)), 0);
    }

    private Calls(StringBuilder text, int unused) {
        held = text.toString();
    }

    @Override
    public String name() {
        return "sub of " + super.name();
    }

    @Override
    public String toString() {
        return "calls";
    }

    String inherited() {
        return secret("a") + ", " + hidden("b");
    }

    private String hidden(String text) {
        return text;
    }

    static String references() {
        Function<String, String> direct = Target::echo;
        Supplier<String> inLambda = () -> Target.echo("lambda");
        return direct.apply("reference") + " " + inLambda.get();
    }

    static String excepted() {
        Function<String, String> direct = Target::echo;
        return direct.apply("reference") + " " + Target.echo("call");
    }

    static long converted() {
        ArrayList<Integer> numbers = new ArrayList<>(Arrays.asList(5, 6));
        ToLongFunction<Integer> bound = numbers::get;
        return bound.applyAsLong(1);
    }

    static Function<String, String> serializable(String prefix) {
        return (Function<String, String> & Serializable) prefix::concat;
    }

    static int guarded(List<String> texts) {
        int sum = 0;
        for (String text : texts) sum += 10 * Integer.parseInt(text);
        return sum;
    }

    static String skipped() {
        return Target.costly(-1) + " " + Target.costly(1);
    }

    static class Target {
        static String echo(String text) {
            return text;
        }

        static String costly(int number) {
            return "paid";
        }
    }

    interface Constants {
        String VALUE = Target.echo("constant");
    }
}
