package hooks;

import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Timer;

public class Timers {
    public static Timer.Sample start() {
        return Timer.start(Metrics.globalRegistry);
    }

    public static void stop(Timer.Sample sample, String site, Throwable thrown) {
        String exception = thrown == null ? "none" : thrown.getClass().getSimpleName();
        sample.stop(Metrics.timer("method.calls", "method", site, "exception", exception));
    }
}
