package bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import jdk.jfr.consumer.RecordingFile;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs each benchmark in JVMs of its own and prints it beside its baseline. {@code run} prepares the folder. */
public final class Main {
    private static final String HEADING = "%n%-36s %18s %9s %12s%n";
    private static final Path PROFILE = Path.of("profile.json");
    private static final Path RECORDING = Path.of("recording.jfr");

    private Main() {}

    public static void main(String[] args) throws Exception {
        calls(1);
        calls(2);
    }

    private static void calls(int threads) throws Exception {
        System.out.printf(HEADING, "One call, " + threads + " thread(s)", "ns", "ratio", "bytes/call");
        RunResult clocked = call("clocked", threads);
        print("two System.nanoTime() calls", clocked, clocked);
        print("time = true", call("woven", threads), clocked);
        expectProfileOf("bench.Tiny::woven");
        String timing = "-XX:StartFlightRecording:settings=none,+jdk.MethodTiming#enabled=true,"
                + "+jdk.MethodTiming#filter=bench.Tiny::flightRecorded,filename=" + RECORDING;
        print("JFR method timing", call("flightRecorded", threads, timing, "-Xlog:jfr+startup=off"), clocked);
        expectRecording();
        if (threads > 1) return;
        print("time = true, switched off", call("woven", threads, "-Dclassweave.enabled=false"), clocked);
        print("no probe", call("bare", threads), clocked);
    }

    private static RunResult call(String name, int threads, String... jvmOptions) throws RunnerException {
        ChainedOptionsBuilder options = options("Call." + name, TimeValue.milliseconds(400), jvmOptions);
        return new Runner(options.timeUnit(TimeUnit.NANOSECONDS).threads(threads).forks(2).warmupIterations(3).build())
                .runSingle();
    }

    private static ChainedOptionsBuilder options(String benchmark, TimeValue iteration, String... jvmOptions) {
        return new OptionsBuilder().include(benchmark + "$").mode(Mode.AverageTime)
                .warmupTime(iteration).measurementTime(iteration).measurementIterations(5)
                .jvmArgsPrepend("-Dclassweave.profile=" + PROFILE).jvmArgsAppend(jvmOptions)
                .addProfiler(GCProfiler.class).shouldFailOnError(true).verbosity(VerboseMode.SILENT);
    }

    private static void print(String label, RunResult result, RunResult baseline) {
        double score = result.getPrimaryResult().getScore();
        System.out.printf(Locale.ROOT, "%-36s %8.2f +- %6.2f %9.3f %12.0f%n", label, score,
                result.getPrimaryResult().getScoreError(), score / baseline.getPrimaryResult().getScore(),
                result.getSecondaryResults().get("gc.alloc.rate.norm").getScore());
    }

    /** A figure is worth nothing unless the probes ran. */
    private static void expectProfileOf(String method) throws IOException {
        if (!Files.readString(PROFILE).contains(method)) throw new IllegalStateException(method + " was not timed");
        Files.delete(PROFILE);
    }

    private static void expectRecording() throws IOException {
        boolean timed = RecordingFile.readAllEvents(RECORDING).stream()
                .anyMatch(event -> event.hasField("invocations") && event.getLong("invocations") > 0);
        if (!timed) throw new IllegalStateException("JFR timed nothing");
        Files.delete(RECORDING);
    }
}
