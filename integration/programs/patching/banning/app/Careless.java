package app;

import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Locale;

class Careless {
    Object[] careless(String text) {
        System.out.println(text);
        new IllegalStateException().printStackTrace();
        return new Object[] {
            text.getBytes(),
            new InputStreamReader(new ByteArrayInputStream(new byte[0])),
            text.toLowerCase(),
            String.format("%d", 1),
            LocalDate.now(),
        };
    }

    Object[] careful(String text) {
        return new Object[] {
            text.getBytes(StandardCharsets.UTF_8),
            text.toLowerCase(Locale.ROOT),
            String.format(Locale.ROOT, "%d", 1),
            LocalDate.now(ZoneOffset.UTC),
            com.sun.net.httpserver.HttpServer.class,
        };
    }
}
