package shop;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** A server on loopback, which requests from itself each path that it reads from standard input. */
@SpringBootApplication
@RestController
public class Shop {
    private final Orders orders;

    Shop(Orders orders, JdbcTemplate database) {
        this.orders = orders;
        database.execute("create table purchase (id bigint primary key, customer varchar(20))");
        database.execute("insert into purchase values (1, 'ann')");
        database.execute("create alias pause for 'java.lang.Thread.sleep(long)'");
    }

    @GetMapping("/orders/{customer}")
    int orders(@PathVariable("customer") String customer) {
        return orders.findByCustomer(customer).size();
    }

    @GetMapping("/count")
    long count() {
        return orders.count();
    }

    @GetMapping("/done")
    void done() {}

    /** Serves until the input ends. */
    public static void main(String[] arguments) throws Exception {
        String[] settings = {"--server.address=127.0.0.1", "--server.port=0", "--logging.level.root=warn"};
        try (ConfigurableApplicationContext server = SpringApplication.run(Shop.class, settings)) {
            String base = "http://127.0.0.1:" + server.getEnvironment().getProperty("local.server.port");
            BufferedReader paths = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String path = paths.readLine(); path != null; path = paths.readLine()) {
                HttpURLConnection request = (HttpURLConnection) URI.create(base + path).toURL().openConnection();
                System.out.println(request.getResponseCode() + " " + path);
            }
        }
    }
}
