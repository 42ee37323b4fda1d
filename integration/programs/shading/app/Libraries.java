package app;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.net.InternetDomainName;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import okhttp3.HttpUrl;
import org.apache.commons.codec.EncoderException;
import org.apache.commons.codec.language.bm.BeiderMorseEncoder;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilder;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilderFactory;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.Period;
import org.joda.time.format.PeriodFormat;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.EcmaError;
import org.mozilla.javascript.Scriptable;
import org.yaml.snakeyaml.Yaml;

/** Makes each library use its resources, its plugins or the classes that it finds by name. */
public final class Libraries {
    public record Order(@JsonProperty("n") int count, Path file) {}

    private Libraries() {}

    public static void main(String[] arguments) throws IOException, SQLException, EncoderException {
        Locale.setDefault(Locale.GERMAN);
        System.out.println(HttpUrl.get("https://www.example.co.uk/").topPrivateDomain());
        log();
        script();
        query();
        ObjectMapper mapper = new ObjectMapper();
        System.out.println(mapper.readValue("{\"n\": 2, \"file\": \"a.txt\"}", Order.class));
        System.out.println(InternetDomainName.from("a.b.example.com").topPrivateDomain());
        System.out.println(new DateTime(0, DateTimeZone.forID("Asia/Kolkata")));
        System.out.println(PeriodFormat.wordBased(Locale.GERMAN).print(Period.days(2)));
        System.out.println(new BeiderMorseEncoder().encode("Ott"));
        System.out.println(new Yaml().<Object>load("a: [1, true]"));
    }

    /** The two layouts are plugins of different jars. */
    private static void log() {
        ConfigurationBuilder<?> builder = ConfigurationBuilderFactory.newConfigurationBuilder();
        builder.add(builder.newAppender("text", "Console")
                .add(builder.newLayout("PatternLayout").addAttribute("pattern", "%level %M %msg%n")));
        builder.add(builder.newAppender("json", "Console")
                .add(builder.newLayout("JsonTemplateLayout")
                        .addAttribute("eventTemplate", "{\"said\": {\"$resolver\": \"message\"}}")));
        builder.add(builder.newRootLogger("info")
                .add(builder.newAppenderRef("text"))
                .add(builder.newAppenderRef("json")));
        Configurator.initialize(builder.build());
        LogManager.getLogger("shop").info("open");
    }

    private static void script() {
        try (Context context = Context.enter()) {
            context.setLanguageVersion(Context.VERSION_ES6);
            context.setOptimizationLevel(9);
            Scriptable scope = context.initStandardObjects();
            String source = "function twice(n) { return 2 * n }"
                    + " new java.lang.Runnable({run() {}}).run();"
                    + " [1, 2].map(twice) + /b+/.exec('abb') + new Int8Array(3).length";
            var script = context.compileString(source, "script", 1, null);
            System.out.println(script.getClass().getSimpleName() + " " + script.exec(context, scope));
            context.evaluateString(scope, "missing", "script", 1, null);
        } catch (EcmaError expected) {
            System.out.println(expected.details());
        }
    }

    private static void query() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
            connection.createStatement().execute("select * from missing");
        } catch (SQLException expected) {
            System.out.println(expected.getMessage().lines().findFirst().orElseThrow());
        }
    }
}
