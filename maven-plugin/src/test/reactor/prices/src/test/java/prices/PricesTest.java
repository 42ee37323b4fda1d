package prices;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PricesTest {
    @Test
    void manyAreCheaper() {
        assertEquals(54, Prices.of(6));
        assertEquals(21, Prices.quote(2));
        assertEquals(5, Prices.bonus(Tier.GOLD));
    }
}
