package shop.app;

import android.app.Activity;
import android.os.Bundle;
import shop.cart.Cart;
import shop.prices.Prices;

public class ShopActivity extends Activity {
    @Override
    protected void onCreate(Bundle state) {
        super.onCreate(state);
        Cart cart = new Cart();
        cart.add(3);
        setTitle("To pay: " + Prices.of(cart.items()));
    }
}
