package shop;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Slow on purpose: it makes one query for each order, on a table with no index. */
class Orders {
    private final Connection database = DriverManager.getConnection("jdbc:h2:mem:shop");

    Orders() throws SQLException {
        try (Statement setup = database.createStatement()) {
            setup.execute("CREATE TABLE orders AS SELECT x id, 'ann' customer FROM SYSTEM_RANGE(1, 40)");
            setup.execute("CREATE TABLE items AS SELECT MOD(x, 10000) order_id, 5 price FROM SYSTEM_RANGE(1, 50000)");
        }
    }

    String summary(String customer) throws SQLException {
        List<Integer> ids = idsOf(customer);
        int spent = 0;
        for (int id : ids) {
            spent += priceOf(id);
        }
        return customer + " has " + ids.size() + " orders worth " + spent;
    }

    private List<Integer> idsOf(String customer) throws SQLException {
        try (PreparedStatement query = database.prepareStatement("SELECT id FROM orders WHERE customer = ?")) {
            query.setString(1, customer);
            ResultSet rows = query.executeQuery();
            List<Integer> ids = new ArrayList<>();
            while (rows.next()) {
                ids.add(rows.getInt(1));
            }
            return ids;
        }
    }

    private int priceOf(int order) throws SQLException {
        try (PreparedStatement query = database.prepareStatement("SELECT SUM(price) FROM items WHERE order_id = ?")) {
            query.setInt(1, order);
            ResultSet rows = query.executeQuery();
            rows.next();
            return rows.getInt(1);
        }
    }
}
