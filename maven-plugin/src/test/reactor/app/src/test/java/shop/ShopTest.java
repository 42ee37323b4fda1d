package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class ShopTest {
    @Test
    void checksOut() {
        assertEquals(40, new Shop().checkout("bob", 4));
        assertThrows(IllegalArgumentException.class, () -> new Shop().checkout("bob", -1));
        assertEquals("Receipt", Shop.Receipts.heading("en"));
    }
}
