import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs JUnit 3, 4 and 5 tests, and writes how each ended to {@code results.tsv}. Slow tests are named on stdout.
 * An argument is a class to run, or {@code !Class#method} for a test to leave out.
 */
public final class RunTests implements TestExecutionListener {
    private static final long SLOW_MILLIS = 300;

    private final PrintWriter results;
    private long started;

    private RunTests(PrintWriter results) {
        this.results = results;
    }

    public static void main(String[] arguments) throws IOException {
        List<String> words = List.of(arguments);
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        words.stream().filter(word -> !word.startsWith("!")).map(DiscoverySelectors::selectClass).forEach(request::selectors);
        PostDiscoveryFilter wanted = test -> FilterResult.includedIf(
                !(test.getSource().orElse(null) instanceof MethodSource method
                        && words.contains("!" + method.getClassName() + "#" + method.getMethodName())));
        try (PrintWriter results = new PrintWriter("results.tsv", StandardCharsets.UTF_8)) {
            LauncherFactory.create().execute(request.filters(wanted).build(), new RunTests(results));
        }
        // Some tests leave threads running.
        System.exit(0);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        started = System.nanoTime();
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        long millis = (System.nanoTime() - started) / 1_000_000;
        if (test.isTest() && millis >= SLOW_MILLIS) System.out.println("slow: " + millis + " ms " + test.getUniqueId());
        if (!test.isTest() && result.getThrowable().isEmpty()) return;
        String outcome = result.getThrowable().map(thrown -> "failed with " + thrown.getClass().getName()).orElse("passed");
        results.println(test.getUniqueId().replaceAll("\\p{Cntrl}", " ") + "\t" + outcome);
    }
}
