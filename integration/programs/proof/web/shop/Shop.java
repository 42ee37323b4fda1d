package shop;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts a server on a free loopback port, sends it requests, and writes the answers to {@code results.tsv}. */
@SpringBootApplication
@EnableCaching
public class Shop {
    private static final String[] REQUESTS = {
        "GET /items",
        "POST /items {\"name\":\"tea\",\"cents\":350,\"tags\":[\"hot\"]}",
        "POST /items {\"name\":\"café\",\"cents\":420,\"tags\":[]}",
        "POST /items {\"name\":\"tea\",\"cents\":1}",
        "POST /items {\"name\":",
        "GET /items",
        "GET /items?under=400",
        "GET /items?under=cheap",
        "GET /items/tea",
        "GET /items/caf%C3%A9",
        "GET /items/tea/later",
        "GET /quote/3",
        "GET /quote/3",
        "GET /quote/4",
        "GET /quote/0",
        "PUT /items/tea",
        "DELETE /items/tea",
        "GET /items/tea",
        "GET /nowhere",
    };

    public static void main(String[] arguments) throws IOException, InterruptedException {
        String[] options = {"--server.address=127.0.0.1", "--server.port=0", "--spring.main.banner-mode=off"};
        try (ConfigurableApplicationContext context = SpringApplication.run(Shop.class, options)) {
            String server = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
            HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
            List<String> results = new ArrayList<>();
            for (String request : REQUESTS) {
                results.add(results.size() + " " + request + "\t" + answer(client, server, request.split(" ")));
            }
            results.add("beans\t" + String.join(" ", context.getBeanDefinitionNames()));
            Files.write(Path.of("results.tsv"), results);
        }
    }

    private static String answer(HttpClient client, String server, String[] words) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(server + words[1]))
                .method(words[0], HttpRequest.BodyPublishers.ofString(words.length > 2 ? words[2] : ""))
                .header("Content-Type", "application/json")
                .build();
        HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
        String body = response.body().replaceAll("\"timestamp\":\"[^\"]*\",", "");
        return response.statusCode() + " " + response.headers().allValues("Content-Type") + " " + body;
    }
}
