package shop;

import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;

@QuarkusMain
public class Shop implements QuarkusApplication {
    @Override
    public int run(String... arguments) {
        System.out.println("the shop is open");
        Orders.take();
        return 0;
    }
}
