package dev.classweave.gradle;

import static org.gradle.testkit.runner.TaskOutcome.FROM_CACHE;
import static org.gradle.testkit.runner.TaskOutcome.SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two checkouts share woven classes through Gradle's HTTP build cache. */
class RemoteCacheTest {
    private final Map<String, byte[]> stored = new ConcurrentHashMap<>();
    private HttpServer server;

    @TempDir
    Path folder;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String key = exchange.getRequestURI().getPath();
            if (exchange.getRequestMethod().equals("PUT")) {
                stored.put(key, exchange.getRequestBody().readAllBytes());
                exchange.sendResponseHeaders(201, -1);
            } else if (stored.containsKey(key)) {
                exchange.sendResponseHeaders(200, stored.get(key).length);
                exchange.getResponseBody().write(stored.get(key));
            } else {
                exchange.sendResponseHeaders(404, -1);
            }
        }
    }

    @Test
    void secondCheckoutTakesTheFirstOnesWork() throws Exception {
        checkout("first").succeeds("jar", "--build-cache").task(":weaveClasses", SUCCESS);

        // As on another platform: other line ends, and a binary with other bytes.
        Build second = checkout("elsewhere/second").edit("classweave.toml", "\n", "\r\n");
        Path binary = Files.copy(Path.of(Build.setting("binary")), folder.resolve("classweave"));
        Files.write(binary, new byte[1], StandardOpenOption.APPEND);
        String[] arguments = {"run", "jar", "--build-cache", "-Pclassweave.executable=../../classweave"};
        second.succeeds(arguments).task(":weaveClasses", FROM_CACHE).once("--> Main::main");

        Files.delete(second.root.resolve("src/main/java/Spare.java"));
        second.succeeds(arguments).task(":weaveClasses", SUCCESS).once("--> Main::main");
        assertEquals(List.of("META-INF/MANIFEST.MF", "Main.class"), second.entries("build/libs/app.jar"));
    }

    private Build checkout(String path) throws IOException {
        return new Build(folder.resolve(path))
                .append("settings.gradle", """
                        buildCache {
                            local { enabled = false }
                            remote(HttpBuildCache) { url = 'http://127.0.0.1:%d/'; push = true }
                        }
                        """.formatted(server.getAddress().getPort()))
                .write("build.gradle", """
                        plugins { id 'application'; %s }
                        application.mainClass = 'Main'
                        classweave.includeDependencies = true
                        dependencies { implementation 'commons-cli:commons-cli:1.9.0' }
                        """.formatted(Build.PLUGIN))
                .write("classweave.toml", "[[rule]]\nmethod = '**'\nlog = true\n")
                .write("src/main/java/Main.java", "public class Main { public static void main(String[] args) {} }")
                .write("src/main/java/Spare.java", "class Spare {}");
    }
}
