package shop;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;

/** Answers /orders/CUSTOMER on the port that its argument names. */
public class Server {
    private final Orders orders;

    Server(Orders orders) {
        this.orders = orders;
    }

    public static void main(String[] args) throws IOException, SQLException {
        HttpServer http = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(args[0])), 0);
        http.createContext("/orders/", new Server(new Orders())::handle);
        http.start();
        System.out.println("Listening on 127.0.0.1:" + http.getAddress().getPort());
    }

    void handle(HttpExchange exchange) throws IOException {
        String customer = exchange.getRequestURI().getPath().substring("/orders/".length());
        try (exchange) {
            byte[] body = (orders.summary(customer) + "\n").getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        } catch (SQLException failure) {
            throw new IOException(failure);
        }
    }
}
