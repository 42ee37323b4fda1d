package app;

import hook.H;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Every way to implement one interface. */
class Listeners {
    interface Listener {
        void on(String event);
    }

    interface Gate<T> {
        int pass(T value);
    }

    static final class Made {
        Made(String event) {
            H.note("made");
        }
    }

    private final List<String> seen = new ArrayList<>();

    private void handle(Object event) {
        H.note("handled");
    }

    void all(long captured) {
        Listener anonymous = new Listener() {
            @Override
            public void on(String event) {
                H.note("anonymous");
            }
        };
        anonymous.on("1");
        ((Listener) event -> H.note("lambda", captured + seen.size())).on("2");
        ((Listener) this::handle).on("3");
        ((Listener) seen::add).on("4");
        ((Listener) Made::new).on("5");
        ((Listener) String::length).on("6");
        handle("direct");
        ((Consumer<String>) this::handle).accept("other interface");
    }

    static String gates() {
        Gate<Integer> reference = Math::abs;
        Gate<Integer> lambda = value -> value + 1;
        return reference.pass(-4) + " " + lambda.pass(4);
    }
}
