package shop;

import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.stereotype.Component;

/** A Spring Boot application whose one bean is found by scanning. */
@SpringBootApplication
public class Shop {
    public static void main(String[] arguments) {
        SpringApplication.run(Shop.class, "--spring.main.banner-mode=off").close();
    }

    @Component
    static class Till implements CommandLineRunner {
        @Override
        public void run(String... arguments) {
            System.out.println("the shop is open");
        }
    }
}
