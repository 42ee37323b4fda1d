import java.nio.file.Path;
import java.util.Locale;

/** The command line of {@link AsmPeer}. */
record Options(Path in, Path out, Advice advice, Frames frames, int level, int threads, int repeat, String only) {
    static final String USAGE = """
            usage: AsmPeer IN_DIR OUT_DIR [options]
              --advice timer|hooks        a try/finally timer (default), or a before and an after hook
              --frames compute|keep|drop  recompute frames (default), patch them, or omit them;
                                          drop writes invalid classes, for testing checkers
              --level N                   0 stores classes, 1-9 deflates them (default 6)
              --threads N                 worker threads (default: one per core)
              --repeat N                  run N times in this JVM and print each time
              --only PREFIX               instrument only classes whose name starts with PREFIX""";

    enum Advice { TIMER, HOOKS }

    enum Frames { COMPUTE, KEEP, DROP }

    static Options parse(String[] args) {
        if (args.length < 2 || args.length % 2 != 0) throw new IllegalArgumentException("bad arguments");
        Advice advice = Advice.TIMER;
        Frames frames = Frames.COMPUTE;
        int level = 6, threads = Runtime.getRuntime().availableProcessors(), repeat = 1;
        String only = "";
        for (int i = 2; i < args.length; i += 2) {
            String value = args[i + 1];
            switch (args[i]) {
                case "--advice" -> advice = Advice.valueOf(value.toUpperCase(Locale.ROOT));
                case "--frames" -> frames = Frames.valueOf(value.toUpperCase(Locale.ROOT));
                case "--level" -> level = Integer.parseInt(value);
                case "--threads" -> threads = Integer.parseInt(value);
                case "--repeat" -> repeat = Integer.parseInt(value);
                case "--only" -> only = value.replace('.', '/');
                default -> throw new IllegalArgumentException("unknown option " + args[i]);
            }
        }
        if (level < 0 || level > 9 || threads < 1) throw new IllegalArgumentException("value out of range");
        return new Options(Path.of(args[0]), Path.of(args[1]), advice, frames, level, threads, repeat, only);
    }
}
