package dev.classweave.gradle;

import com.android.build.api.instrumentation.AsmClassVisitorFactory;
import com.android.build.api.instrumentation.ClassContext;
import com.android.build.api.instrumentation.ClassData;
import com.android.build.api.instrumentation.InstrumentationParameters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ByteVector;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The visitor that gives AGP a dependency's woven class in place of the original. */
public abstract class SubstituteWovenClasses implements AsmClassVisitorFactory<SubstituteWovenClasses.Parameters> {
    private static final long serialVersionUID = 1;

    /** What to substitute. */
    public interface Parameters extends InstrumentationParameters {
        /** Stands for the woven classes in Gradle's caches. */
        @InputFile
        @PathSensitive(PathSensitivity.NONE)
        RegularFileProperty getKey();

        @Internal
        Property<WovenDependencies> getWoven();
    }

    @Override
    public boolean isInstrumentable(ClassData data) {
        return woven().change(path(data)) != null;
    }

    @Override
    public ClassVisitor createClassVisitor(ClassContext context, ClassVisitor next) {
        String path = path(context.getCurrentClassData());
        // The visitor before this one may leave sizes and frames for AGP to compute.
        ClassWriter given = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        return new ClassVisitor(Opcodes.ASM9, withoutFrames(given)) {
            @Override
            public void visitEnd() {
                try {
                    substitute(path, given.toByteArray(), next);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
        };
    }

    private void substitute(String path, byte[] given, ClassVisitor next) throws IOException {
        WovenIndex.Change change = woven().change(path);
        ClassWriter original = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(woven().read(change.originalJar, path))
                .accept(withoutFrames(original), ClassReader.EXPAND_FRAMES);
        // What another plugin's visitor has done to the class must not be lost.
        byte[] woven = Arrays.equals(given, original.toByteArray())
                ? woven().read(change.wovenJar, path)
                : woven().weave(path, given);
        new ClassReader(woven)
                .accept(
                        new ClassVisitor(Opcodes.ASM9, next) {
                            @Override
                            public void visitEnd() {
                                super.visitAttribute(new Mark(change.mark()));
                                super.visitEnd();
                            }
                        },
                        ClassReader.EXPAND_FRAMES);
    }

    private WovenDependencies woven() {
        return getParameters().get().getWoven().get();
    }

    private static String path(ClassData data) {
        // AGP puts a dot before the name of a class that has no package.
        return data.getClassName().replace('.', '/').replaceFirst("^/", "") + ".class";
    }

    private static ClassVisitor withoutFrames(ClassVisitor next) {
        return new ClassVisitor(Opcodes.ASM9, next) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                return new MethodVisitor(api, super.visitMethod(access, name, type, signature, thrown)) {
                    @Override
                    public void visitFrame(int kind, int localCount, Object[] locals, int stackCount, Object[] stack) {}
                };
            }
        };
    }

    private static final class Mark extends Attribute {
        Mark(String name) {
            super(name);
        }

        @Override
        protected ByteVector write(ClassWriter writer, byte[] code, int length, int maxStack, int maxLocals) {
            return new ByteVector();
        }
    }
}
