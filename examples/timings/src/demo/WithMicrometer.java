package demo;

import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import shop.Shop;

/** Runs the shop and prints its timers. A real program would add the registry of its monitoring system. */
public class WithMicrometer {
    public static void main(String[] args) {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        Metrics.addRegistry(registry);
        Shop.main(args);
        registry.get("method.calls").timers().stream().map(WithMicrometer::describe).sorted().forEach(System.out::println);
    }

    private static String describe(Timer timer) {
        return String.format(
                Locale.ROOT,
                "%s exception=%s count=%d total=%.2f ms",
                timer.getId().getTag("method"),
                timer.getId().getTag("exception"),
                timer.count(),
                timer.totalTime(TimeUnit.MILLISECONDS));
    }
}
