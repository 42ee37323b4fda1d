package demo;

import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import shop.Shop;

/** Runs the shop and prints its spans. A real program would export them to a collector. */
public class WithOpenTelemetry {
    public static void main(String[] args) {
        InMemorySpanExporter exporter = InMemorySpanExporter.create();
        SdkTracerProvider tracing =
                SdkTracerProvider.builder().addSpanProcessor(SimpleSpanProcessor.create(exporter)).build();
        OpenTelemetrySdk.builder().setTracerProvider(tracing).buildAndRegisterGlobal();
        Shop.main(args);

        Map<String, String> names = new HashMap<>();
        for (SpanData span : exporter.getFinishedSpanItems()) {
            names.put(span.getSpanId(), span.getName());
        }
        for (SpanData span : exporter.getFinishedSpanItems()) {
            System.out.printf(
                    Locale.ROOT,
                    "%s parent=%s status=%s took %.2f ms%n",
                    span.getName(),
                    names.getOrDefault(span.getParentSpanId(), "none"),
                    span.getStatus().getStatusCode(),
                    (span.getEndEpochNanos() - span.getStartEpochNanos()) / 1e6);
        }
    }
}
