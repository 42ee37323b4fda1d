import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;

/** Finished entries, laid out as they will be on disk. */
final class Chunk {
    ByteBuffer data;
    final int[] starts;
    int count;

    Chunk(int capacity, int entries) {
        data = ByteBuffer.allocate(capacity).order(LITTLE_ENDIAN);
        starts = new int[entries];
    }

    void add(Entry source, int method, int crc, int size, ByteBuffer packed) {
        data = reserve(data, 30 + source.nameLength() + packed.remaining());
        starts[count++] = data.position();
        data.putInt(0x04034b50).putShort((short) 20).putShort((short) 0x800).putShort((short) method)
                .putInt(source.jar().getInt(source.record() + 12)).putInt(crc).putInt(packed.remaining())
                .putInt(size).putShort((short) source.nameLength()).putShort((short) 0)
                .put(source.jar().slice(source.record() + 46, source.nameLength())).put(packed);
    }

    static ByteBuffer reserve(ByteBuffer buffer, int bytes) {
        if (buffer.remaining() >= bytes) return buffer;
        return ByteBuffer.allocate(buffer.capacity() * 3 / 2 + bytes).order(LITTLE_ENDIAN).put(buffer.flip());
    }
}
