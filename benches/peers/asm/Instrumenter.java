import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Puts the advice on the methods of one class at a time, from any thread, and counts what it did. */
final class Instrumenter {
    final LongAdder classes = new LongAdder();
    final LongAdder advised = new LongAdder();
    final Queue<String> skipped = new ConcurrentLinkedQueue<>();

    private final Options options;
    /** Null unless frames are computed. */
    private final Hierarchy hierarchy;

    Instrumenter(Options options, List<Jar> jars) {
        this.options = options;
        hierarchy = options.frames() == Options.Frames.COMPUTE ? new Hierarchy(jars) : null;
    }

    /** Starts again without any method that cannot take the advice. */
    byte[] instrument(byte[] original, Codec codec) {
        ClassReader reader = new ClassReader(original);
        if (hierarchy != null) hierarchy.remember(reader);
        // Classes older than Java 6 have no frames, and may use JSR, which frame computation rejects.
        boolean hasFrames = reader.readUnsignedShort(6) >= Opcodes.V1_6;
        boolean compute = hasFrames && options.frames() == Options.Frames.COMPUTE;
        boolean keep = hasFrames && options.frames() == Options.Frames.KEEP;
        // Only the timer adds a local, for which the frames must be expanded.
        int keptFrames = options.advice() == Options.Advice.TIMER ? ClassReader.EXPAND_FRAMES : 0;
        Set<String> excluded = new HashSet<>();
        classes.increment();
        while (true) {
            ClassWriter writer = new ClassWriter(reader, compute ? ClassWriter.COMPUTE_FRAMES : 0) {
                @Override
                protected String getCommonSuperClass(String a, String b) {
                    return hierarchy.commonSuperClass(a, b, codec);
                }
            };
            AdvisedClass visitor = new AdvisedClass(writer, options.advice(), keep, excluded);
            String method, reason;
            try {
                reader.accept(visitor, keep ? keptFrames : ClassReader.SKIP_FRAMES);
                byte[] result = writer.toByteArray();
                advised.add(visitor.advised);
                return result;
            } catch (MethodTooLargeException e) {
                method = e.getMethodName() + e.getDescriptor();
                reason = "too large";
            } catch (TimedMethod.SeveralSuperCalls e) {
                method = e.getMessage();
                reason = "several super calls";
            } catch (RuntimeException e) {
                skipped.add(reader.getClassName() + ": " + e);
                return original;
            }
            skipped.add(reader.getClassName() + "." + method + ": " + reason);
            if (!excluded.add(method)) return original;
        }
    }

    private static final class AdvisedClass extends ClassVisitor {
        private final Options.Advice advice;
        private final boolean writeFrames;
        private final Set<String> excluded;
        private String owner, className;
        int advised;

        AdvisedClass(ClassVisitor next, Options.Advice advice, boolean writeFrames, Set<String> excluded) {
            super(Opcodes.ASM9, next);
            this.advice = advice;
            this.writeFrames = writeFrames;
            this.excluded = excluded;
        }

        @Override
        public void visit(int version, int access, String name, String signature, String parent, String[] interfaces) {
            owner = name;
            if (advice == Options.Advice.HOOKS) className = name.replace('/', '.');
            super.visit(version, access, name, signature, parent, interfaces);
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
            // Handing back the writer's own visitor makes ASM copy the method's bytes unparsed.
            if ((access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0) return next;
            if (!excluded.isEmpty() && excluded.contains(name + descriptor)) return next;
            if (advice == Options.Advice.HOOKS && isForwarder(access, name)) return next;
            advised++;
            return switch (advice) {
                case TIMER -> new TimedMethod(next, access, owner, name, descriptor, writeFrames);
                case HOOKS -> new HookedMethod(next, className, name, descriptor);
            };
        }

        /** Bridges and accessors, as far as a header tells. classweave leaves them out too. */
        private static boolean isForwarder(int access, String name) {
            return (access & Opcodes.ACC_SYNTHETIC) != 0 && !name.startsWith("lambda$");
        }
    }
}
