import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;

/** Usage: Judge ROUNDS PROGRAM [ARGUMENT...]. Compares the program in the folders "plain" and "timed". */
public final class Judge {
    private static final int HOTTEST = 8;

    private record Run(double seconds, Map<String, Double> phases) {}

    private Judge() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<String> program = List.of(args).subList(1, args.length);
        List<Run> plain = new ArrayList<>();
        List<Run> timed = new ArrayList<>();
        for (int round = 0; round < Integer.parseInt(args[0]); round++) {
            plain.add(run("plain", program));
            timed.add(run("timed", program, "-Dclassweave.profile=profile.json"));
        }
        double before = median(plain).seconds();
        double after = median(timed).seconds();
        print("%n%s: plain %.2f s, timed %.2f s, %.2f times%n", args[1], before, after, after / before);

        JsonNode methods = new ObjectMapper().readTree(new File("profile.json")).get("methods");
        printPhases(args[1], shares(median(plain).phases()), methods);
        run(
                "plain",
                program,
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+DebugNonSafepoints",
                "-Xlog:jfr+startup=off",
                "-XX:FlightRecorderOptions=stackdepth=1024",
                "-XX:StartFlightRecording=settings=profile,filename=plain.jfr");
        printHottest(methods);
    }

    private static Run run(String folder, List<String> program, String... options)
            throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", "-cp", folder + "/*"));
        command.addAll(List.of(options));
        command.addAll(program);
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) throw new IOException(command + " failed");
        double seconds = (System.nanoTime() - start) / 1e9;
        Map<String, Double> phases = new LinkedHashMap<>();
        printed.lines().map(line -> line.split(" ")).forEach(words -> phases.put(words[0], Double.valueOf(words[1])));
        return new Run(seconds, phases);
    }

    private static Run median(List<Run> runs) {
        return runs.stream()
                .sorted((a, b) -> Double.compare(a.seconds(), b.seconds()))
                .toList()
                .get(runs.size() / 2);
    }

    /** Each phase is a method of the program's main class. */
    private static void printPhases(String program, Map<String, Double> plain, JsonNode methods) {
        Map<String, Double> totals = new HashMap<>();
        for (JsonNode method : methods) {
            String phase = name(method).replace(program + "::", "");
            if (plain.containsKey(phase))
                totals.put(phase, method.get("total_ns").asDouble());
        }
        print("%n| Phase | Plain run | Profile |%n|---|---|---|%n");
        plain.forEach((phase, share) ->
                print("| %s | %.1f%% | %.1f%% |%n", phase, share, shares(totals).get(phase)));
    }

    /** A muted method's time is its caller's, so each sample goes to the innermost method that was never muted. */
    private static void printHottest(JsonNode methods) throws IOException {
        Set<String> measured = new HashSet<>();
        Set<String> muted = new HashSet<>();
        methods.forEach(method -> (method.has("muted") ? muted : measured).add(name(method)));
        measured.removeAll(muted);
        Map<String, Double> sampled = new HashMap<>();
        for (RecordedEvent event : RecordingFile.readAllEvents(Path.of("plain.jfr"))) {
            if (!event.getEventType().getName().equals("jdk.ExecutionSample")) continue;
            event.getStackTrace().getFrames().stream()
                    .map(Judge::name)
                    .filter(measured::contains)
                    .findFirst()
                    .ifPresent(name -> sampled.merge(name, 1.0, Double::sum));
        }
        Map<String, Double> bySampling = shares(sampled);
        Map<String, Double> byProbes = shares(selfTimes(methods, measured));
        print("%n| Hottest by JFR | JFR | Profile |%n|---|---|---|%n");
        bySampling.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .limit(HOTTEST)
                .forEach(it -> print(
                        "| %s | %.1f%% | %.1f%% |%n",
                        it.getKey(), it.getValue(), byProbes.getOrDefault(it.getKey(), 0.0)));
    }

    /** What a method had before it was muted goes to its caller too. */
    private static Map<String, Double> selfTimes(JsonNode methods, Set<String> measured) throws IOException {
        Map<String, Double> times = new HashMap<>();
        List<String> owners = new ArrayList<>();
        for (JsonNode stack :
                new ObjectMapper().readTree(new File("profile.json")).get("stacks")) {
            String name = name(methods.get(stack.get(1).asInt()));
            String owner = measured.contains(name) || stack.get(0).isNull()
                    ? name
                    : owners.get(stack.get(0).asInt());
            owners.add(owner);
            times.merge(owner, stack.get(3).asDouble(), Double::sum);
        }
        return times;
    }

    private static String name(JsonNode method) {
        return method.get("method").asText().split("\\(")[0];
    }

    private static String name(RecordedFrame frame) {
        return frame.getMethod().getType().getName() + "::" + frame.getMethod().getName();
    }

    private static Map<String, Double> shares(Map<String, Double> amounts) {
        double sum = amounts.values().stream().mapToDouble(Double::doubleValue).sum();
        Map<String, Double> shares = new LinkedHashMap<>();
        amounts.forEach((name, amount) -> shares.put(name, 100 * amount / sum));
        return shares;
    }

    private static void print(String format, Object... values) {
        System.out.printf(Locale.ROOT, format, values);
    }
}
