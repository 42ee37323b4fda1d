import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.jsoup.Jsoup;

/** Three libraries with very different call rates. It prints each phase's nanoseconds by its own clock. */
public final class Mixed {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static long sink;

    private Mixed() {}

    static void html(String page) {
        for (int i = 0; i < 6; i++)
            sink += Jsoup.parse(page).select("td > a[href]").size();
    }

    static void compress(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (BZip2CompressorOutputStream out = new BZip2CompressorOutputStream(packed)) {
            out.write(bytes);
        }
        sink += packed.size();
    }

    static void json(String text) throws IOException {
        for (int i = 0; i < 30; i++) sink += MAPPER.writeValueAsBytes(MAPPER.readTree(text)).length;
    }

    public static void main(String[] args) throws IOException {
        Random dice = new Random(1);
        StringBuilder page = new StringBuilder("<table>");
        StringBuilder text = new StringBuilder("[");
        for (int row = 0; row < 4000; row++) {
            int id = dice.nextInt(1_000_000);
            page.append("<tr><td><a href='/item/")
                    .append(id)
                    .append("'>item ")
                    .append(id)
                    .append("</a><td>")
                    .append(row);
            text.append("{\"id\":")
                    .append(id)
                    .append(",\"tags\":[\"a\",\"b\"],\"name\":\"item ")
                    .append(row)
                    .append("\"},");
        }
        String html = page.toString();
        String json = text.append("null]").toString();
        long[] nanos = new long[3];
        for (int round = 0; round < 40; round++) {
            long start = System.nanoTime();
            html(html);
            long second = System.nanoTime();
            compress(html.getBytes(StandardCharsets.UTF_8));
            long third = System.nanoTime();
            json(json);
            nanos[0] += second - start;
            nanos[1] += third - second;
            nanos[2] += System.nanoTime() - third;
        }
        System.out.printf("html %d%ncompress %d%njson %d%n", nanos[0], nanos[1], nanos[2]);
        if (sink == 0) throw new AssertionError();
    }
}
