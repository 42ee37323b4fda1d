package dev.classweave.gradle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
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
    private static final List<String> BUILD_TOOLS = List.of(
            "aapt",
            "aapt2",
            "aidl",
            "dexdump",
            "llvm-rs-cc",
            "split-select",
            "zipalign",
            "bcc_compat",
            "lld-bin/lld",
            "aarch64-linux-android-ld",
            "arm-linux-androideabi-ld",
            "i686-linux-android-ld",
            "x86_64-linux-android-ld",
            "mipsel-linux-android-ld",
            "renderscript/include/file",
            "renderscript/clang-include/file");

    private static final String GENERIC = "<type-details xsi:type='generic:genericDetailsType'/>";
    private static final String PLATFORM = "<type-details xsi:type='sdk:platformDetailsType'><api-level>34</api-level>"
            + "<base-extension>true</base-extension><layoutlib api='0'/></type-details>";

    private MakeshiftSdk() {}

    /** One for each version of the plugin, made once, so that Gradle's caches of what it read from it stay good. */
    static synchronized Path home() throws IOException {
        Path home = Path.of(Build.setting("home"), "android-sdk-1-for-" + Build.setting("agp"));
        if (!Files.exists(home.resolve("done"))) install(new Build(home));
        return home.resolve("sdk");
    }

    private static void install(Build build) throws IOException {
        Path library = Path.of(Build.setting("jdk-8"), "jre/lib/rt.jar");
        describe(build, "platform-tools", 35, GENERIC);
        build.write("sdk/platform-tools/adb", "");
        for (int major : List.of(35, 36)) {
            String tools = "build-tools/" + major + ".0.0";
            describe(build, tools, major, GENERIC);
            for (String tool : BUILD_TOOLS) build.write("sdk/" + tools + "/" + tool, "");
            try (ZipOutputStream out = jar(build, "sdk/" + tools + "/core-lambda-stubs.jar")) {
                copy(library, name -> name.equals("java/lang/invoke/LambdaMetafactory.class"), out);
            }
        }

        describe(build, "platforms/android-34", 1, PLATFORM);
        String platform = "sdk/platforms/android-34/";
        build.write(platform + "build.prop", "ro.build.version.sdk=34\nro.build.version.release=14");
        build.write(platform + "framework.aidl", "");
        // Robolectric's jar is the framework with its resources. The Java library has to come from a JDK.
        Predicate<String> isCore = Pattern.compile(
                        "(java/(?!lang/management/|awt/|applet/|rmi/)|javax/(net|security)/).*")
                .asMatchPredicate();
        try (ZipOutputStream out = jar(build, platform + "android.jar")) {
            Path framework = Path.of(Build.setting("android-framework"));
            copy(
                    framework,
                    name -> name.matches("(android|org/xmlpull)/.*\\.class|resources\\.arsc|AndroidManifest\\.xml"),
                    out);
            copy(library, isCore, out);
        }
        try (ZipOutputStream out = jar(build, platform + "core-for-system-modules.jar")) {
            copy(library, isCore, out);
        }
        build.write("done", "");
    }

    /** With this file the plugin takes the package as it is, and does not start the SDK manager. */
    private static void describe(Build build, String path, int major, String details) throws IOException {
        build.write("sdk/" + path + "/source.properties", "Pkg.Revision=" + major + ".0.0");
        build.write(
                "sdk/" + path + "/package.xml",
                """
                <common:repository xmlns:common="%1$srepository/android/common/02"
                        xmlns:generic="%1$srepository/android/generic/02" xmlns:sdk="%1$ssdk/android/repo/repository2/03"
                        xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                    <localPackage path="%2$s">
                        %4$s
                        <revision><major>%3$d</major><minor>0</minor><micro>0</micro></revision>
                        <display-name>%2$s</display-name>
                    </localPackage>
                </common:repository>
                """
                        .formatted("http://schemas.android.com/", path.replace('/', ';'), major, details));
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
        new ClassReader(bytes)
                .accept(
                        new ClassVisitor(Opcodes.ASM9, writer) {
                            @Override
                            public MethodVisitor visitMethod(
                                    int access, String name, String type, String signature, String[] thrown) {
                                if ((access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)) == 0) return null;
                                MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
                                if ((access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0) return method;
                                method.visitInsn(Opcodes.ACONST_NULL);
                                method.visitInsn(Opcodes.ATHROW);
                                method.visitMaxs(0, 0);
                                return null;
                            }
                        },
                        ClassReader.SKIP_CODE);
        return writer.toByteArray();
    }
}
