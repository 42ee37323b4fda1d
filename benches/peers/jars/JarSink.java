import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Writes a jar's chunks in order, whatever order they arrive in. */
final class JarSink {
    private final Path path;
    private final Chunk[] waiting;
    private ByteBuffer directory = ByteBuffer.allocate(1 << 12).order(LITTLE_ENDIAN);
    private FileChannel channel;
    private int next, offset, entries;

    JarSink(Path path, int chunks) {
        this.path = path;
        waiting = new Chunk[chunks];
    }

    synchronized void accept(int index, Chunk chunk) throws IOException {
        waiting[index] = chunk;
        if (channel == null) channel = FileChannel.open(path, CREATE_NEW, WRITE);
        while (next < waiting.length && waiting[next] != null) {
            append(waiting[next]);
            waiting[next++] = null;
        }
        if (next < waiting.length) return;
        int size = directory.position();
        write(Chunk.reserve(directory, 22).putInt(0x06054b50).putInt(0).putShort((short) entries)
                .putShort((short) entries).putInt(size).putInt(offset).putShort((short) 0));
        channel.close();
        directory = null;
    }

    /** A central record repeats 26 bytes of the local header, then adds the header's offset. */
    private void append(Chunk chunk) throws IOException {
        byte[] bytes = chunk.data.array();
        for (int start : chunk.starts) {
            int nameLength = chunk.data.getChar(start + 26);
            directory = Chunk.reserve(directory, 46 + nameLength).putInt(0x02014b50).putShort((short) 20)
                    .put(bytes, start + 4, 26).putLong(0).putShort((short) 0).putInt(offset + start)
                    .put(bytes, start + 30, nameLength);
        }
        entries += chunk.count;
        offset = Math.addExact(offset, chunk.data.position());
        write(chunk.data);
    }

    private void write(ByteBuffer buffer) throws IOException {
        buffer.flip();
        while (buffer.hasRemaining()) channel.write(buffer);
    }
}
