package dev.classweave.gradle;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;

/** A vendor's AAR, {@code ads:ads:1.0}, in the repository beside a build. */
final class AdsLibrary {
    private static final String SOURCE =
            """
            package ads;
            public class Ads {
                public static String show() { return "ad for " + System.getenv("ADS_DEVICE"); }
                public static void crash() { throw new IllegalStateException("the SDK crashed"); }
                public static String thread() { return new Thread().getName(); }
            }
            """;

    private AdsLibrary() {}

    static void publish(Build build) throws IOException {
        String folder = "../repository/ads/ads/1.0/";
        build.write(
                folder + "ads-1.0.pom",
                "<project><modelVersion>4.0.0</modelVersion><groupId>ads</groupId>"
                        + "<artifactId>ads</artifactId><version>1.0</version><packaging>aar</packaging></project>");
        build.write("../ads/Ads.java", SOURCE);
        Path source = build.root.resolve("../ads/Ads.java");
        assertEquals(
                0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "--release", "8", source.toString()));
        byte[] classes = zip(Map.of("ads/Ads.class", Files.readAllBytes(source.resolveSibling("Ads.class"))));
        byte[] manifest = "<manifest package='ads'/>".getBytes(StandardCharsets.UTF_8);
        Files.write(
                build.root.resolve(folder + "ads-1.0.aar"),
                zip(Map.of("classes.jar", classes, "AndroidManifest.xml", manifest)));
    }

    private static byte[] zip(Map<String, byte[]> files) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                out.putNextEntry(new ZipEntry(file.getKey()));
                out.write(file.getValue());
            }
        }
        return bytes.toByteArray();
    }
}
