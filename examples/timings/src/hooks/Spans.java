package hooks;

import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Scope;

public class Spans {
    public record Open(Span span, Scope scope) {}

    public static Open start(String site) {
        Span span = GlobalOpenTelemetry.getTracer("shop").spanBuilder(site).startSpan();
        return new Open(span, span.makeCurrent());
    }

    public static void end(Open open, Throwable thrown) {
        if (thrown != null) open.span().recordException(thrown).setStatus(StatusCode.ERROR);
        open.scope().close();
        open.span().end();
    }
}
