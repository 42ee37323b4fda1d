package dev.classweave.gradle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Enough of an Android SDK for the Android Gradle plugin, which fetches aapt2, D8 and R8 for itself. */
final class MakeshiftSdk {
    /** The plugin checks that these exist, and runs none of them. */
    private static final List<String> BUILD_TOOLS = List.of("aapt", "aapt2", "aidl", "dexdump", "llvm-rs-cc",
            "split-select", "zipalign", "bcc_compat", "lld-bin/lld", "aarch64-linux-android-ld",
            "arm-linux-androideabi-ld", "i686-linux-android-ld", "x86_64-linux-android-ld", "mipsel-linux-android-ld",
            "renderscript/include/file", "renderscript/clang-include/file");

    private MakeshiftSdk() {}

    static void install(Build build) throws IOException {
        build.write("sdk/platform-tools/source.properties", "Pkg.Revision=35.0.0");
        build.write("sdk/platform-tools/adb", "");
        build.write("sdk/build-tools/35.0.0/source.properties", "Pkg.Revision=35.0.0");
        for (String tool : BUILD_TOOLS) build.write("sdk/build-tools/35.0.0/" + tool, "");
        Path library = Path.of(Build.setting("jdk-8"), "jre/lib/rt.jar");
        try (ZipOutputStream out = jar(build, "sdk/build-tools/35.0.0/core-lambda-stubs.jar")) {
            copy(library, name -> name.equals("java/lang/invoke/LambdaMetafactory.class"), out);
        }

        String platform = "sdk/platforms/android-34/";
        build.write(platform + "source.properties", "Pkg.Revision=1\nAndroidVersion.ApiLevel=34\nPlatform.Version=14");
        build.write(platform + "build.prop", "ro.build.version.sdk=34\nro.build.version.release=14");
        build.write(platform + "framework.aidl", "");
        // Robolectric's jar is the framework with its resources. The Java library has to come from a JDK.
        try (ZipOutputStream out = jar(build, platform + "android.jar")) {
            Path framework = Path.of(Build.setting("android-framework"));
            copy(framework, name -> name.matches("android/.*\\.class|resources\\.arsc|AndroidManifest\\.xml"), out);
            copy(library, name -> name.startsWith("java/") && !name.startsWith("java/lang/management/"), out);
        }
    }

    private static ZipOutputStream jar(Build build, String path) throws IOException {
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(build.root.resolve(path)));
        out.setLevel(0);
        return out;
    }

    private static void copy(Path jar, Predicate<String> wanted, ZipOutputStream out) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!wanted.test(entry.getName())) continue;
                ZipEntry copy = new ZipEntry(entry.getName());
                copy.setTime(entry.getTime());
                out.putNextEntry(copy);
                byte[] bytes = zip.getInputStream(entry).readAllBytes();
                out.write(entry.getName().endsWith(".class") ? stub(bytes) : bytes);
            }
        }
    }

    /** As in a real SDK, every method only throws. The plugin relies on that when it prepares unit tests. */
    private static byte[] stub(byte[] bytes) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                if ((access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)) == 0) return null;
                MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
                if ((access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0) return method;
                method.visitInsn(Opcodes.ACONST_NULL);
                method.visitInsn(Opcodes.ATHROW);
                method.visitMaxs(0, 0);
                return null;
            }
        }, ClassReader.SKIP_CODE);
        return writer.toByteArray();
    }
}
