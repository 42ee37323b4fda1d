import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import java.util.zip.ZipEntry;

/** One thread's reusable zlib state. */
final class Codec implements AutoCloseable {
    private final Inflater inflater = new Inflater(true);
    private final Deflater deflater;
    private final CRC32 crc = new CRC32();
    private byte[] scratch = new byte[1 << 16];

    Codec(int level) {
        deflater = new Deflater(level, true);
    }

    byte[] inflate(Entry entry) {
        byte[] bytes = new byte[entry.size()];
        if (entry.method() == ZipEntry.STORED) {
            entry.packed().get(bytes);
            return bytes;
        }
        inflater.reset();
        inflater.setInput(entry.packed());
        try {
            if (inflater.inflate(bytes) != bytes.length) throw new DataFormatException("short entry");
        } catch (DataFormatException e) {
            throw new IllegalStateException(entry.name(), e);
        }
        return bytes;
    }

    /** The result is valid until the next call. */
    ByteBuffer deflate(byte[] bytes) {
        int bound = bytes.length + bytes.length / 8 + 128;
        if (scratch.length < bound) scratch = new byte[bound];
        deflater.reset();
        deflater.setInput(bytes);
        deflater.finish();
        int length = 0;
        while (!deflater.finished()) length += deflater.deflate(scratch, length, scratch.length - length);
        return ByteBuffer.wrap(scratch, 0, length);
    }

    int crc(byte[] bytes) {
        crc.reset();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    @Override
    public void close() {
        inflater.end();
        deflater.end();
    }
}
