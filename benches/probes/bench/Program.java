package bench;

import com.github.javaparser.JavaParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A real program that is all small methods: JavaParser reads a source file and prints it again. */
@State(Scope.Thread)
public class Program {
    String source;

    @Setup
    public void read() throws IOException {
        source = Files.readString(Path.of(System.getProperty("source")));
    }

    @Benchmark
    public String reformat() {
        return new JavaParser().parse(source).getResult().orElseThrow().toString();
    }
}
