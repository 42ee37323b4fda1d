import com.github.javaparser.JavaParser;
import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.expr.MethodCallExpr;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** JavaParser on a folder of sources. It prints each phase's nanoseconds by its own clock. */
public final class Parsing {
    private static long sink;

    private Parsing() {}

    static List<CompilationUnit> parse(List<String> sources) {
        List<CompilationUnit> units = new ArrayList<>();
        for (String source : sources) units.add(new JavaParser().parse(source).getResult().orElseThrow());
        return units;
    }

    static void search(List<CompilationUnit> units) {
        for (CompilationUnit unit : units) sink += unit.findAll(MethodCallExpr.class).size();
    }

    static void print(List<CompilationUnit> units) {
        for (CompilationUnit unit : units) sink += unit.toString().length();
    }

    public static void main(String[] args) throws IOException {
        List<String> sources = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of(args[0]))) {
            for (Path file : files.sorted().toList()) sources.add(Files.readString(file));
        }
        long[] nanos = new long[3];
        for (int round = 0; round < 60; round++) {
            long start = System.nanoTime();
            List<CompilationUnit> units = parse(sources);
            long second = System.nanoTime();
            search(units);
            long third = System.nanoTime();
            print(units);
            nanos[0] += second - start;
            nanos[1] += third - second;
            nanos[2] += System.nanoTime() - third;
        }
        System.out.printf("parse %d%nsearch %d%nprint %d%n", nanos[0], nanos[1], nanos[2]);
        if (sink == 0) throw new AssertionError();
    }
}
