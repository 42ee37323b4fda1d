import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.util.CheckClassAdapter;

/**
 * Checks every class of every jar in a directory with {@code new CheckClassAdapter(visitor, true)}, on every core.
 *
 * <p>That checks names, descriptors, flags and operands, and follows each method's data flow with BasicVerifier, to
 * which all references are one type. It loads no class, so it checks no subtype, access or link. No ClassWriter stands
 * behind it, so nothing is written, and the stored frames and sizes are not compared with the code.
 */
public final class AsmCheckPeer {
    private final LongAdder classes = new LongAdder();
    private final Queue<String> rejected = new ConcurrentLinkedQueue<>();

    private AsmCheckPeer() {}

    /** Usage: {@code AsmCheckPeer IN_DIR ITERATIONS}. */
    public static void main(String[] args) throws Exception {
        List<Path> inputs = Jar.list(Path.of(args[0]));
        int iterations = Integer.parseInt(args[1]);
        for (int iteration = 1; iteration <= iterations; iteration++) {
            AsmCheckPeer peer = new AsmCheckPeer();
            long start = System.nanoTime();
            peer.run(inputs);
            System.out.printf(Locale.ROOT, "iteration %d: %.3f s%n", iteration, (System.nanoTime() - start) / 1e9);
            if (peer.classes.sum() == 0) throw new IllegalStateException("no class passed the check");
            if (iteration < iterations) continue;
            peer.rejected.stream().sorted().forEach(line -> System.err.println("rejected " + line));
            System.out.printf(Locale.ROOT, "classes: %d%nrejected: %d%n", peer.classes.sum(), peer.rejected.size());
        }
        if (fault(classThatReturnsAFloatAsAnInt()) == null) throw new IllegalStateException("data flow is unchecked");
    }

    private void run(List<Path> inputs) throws Exception {
        try (Workers workers = new Workers(Runtime.getRuntime().availableProcessors())) {
            List<Workers.Task> tasks = new ArrayList<>();
            for (Jar jar : workers.open(inputs)) {
                for (List<Entry> part : jar.parts()) tasks.add(codec -> check(part, codec));
            }
            workers.run(tasks, 0);
        }
    }

    private void check(List<Entry> entries, Codec codec) {
        for (Entry entry : entries) {
            if (!entry.name().endsWith(".class")) continue;
            String fault = fault(codec.inflate(entry));
            if (fault == null) classes.increment();
            else rejected.add(entry.name() + ": " + fault);
        }
    }

    /** The first line of what ASM says against a class, or null. */
    private static String fault(byte[] bytes) {
        try {
            new ClassReader(bytes).accept(new CheckClassAdapter(null, true), 0);
            return null;
        } catch (RuntimeException e) {
            return e.toString().lines().findFirst().orElseThrow();
        }
    }

    /** Each instruction is sound by itself, so only the data flow check can reject this class. */
    private static byte[] classThatReturnsAFloatAsAnInt() {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, "Broken", null, "java/lang/Object", null);
        MethodVisitor method = writer.visitMethod(Opcodes.ACC_STATIC, "zero", "()I", null, null);
        method.visitInsn(Opcodes.FCONST_0);
        method.visitInsn(Opcodes.IRETURN);
        method.visitMaxs(1, 0);
        return writer.toByteArray();
    }
}
