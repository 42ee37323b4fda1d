import java.nio.ByteBuffer;

/** One central directory record of a memory-mapped jar. */
record Entry(ByteBuffer jar, int record, String name, int nameLength, int method, int crc,
        int packedSize, int size) {
    ByteBuffer packed() {
        int local = jar.getInt(record + 42);
        return jar.slice(local + 30 + jar.getChar(local + 26) + jar.getChar(local + 28), packedSize);
    }
}
