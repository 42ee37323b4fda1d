package dev.classweave.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipFile;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** The runtime goes among the project's classes, so that it reaches whatever takes those, with no change to a POM. */
final class EmbeddedRuntime {
    private static final String PACKAGE = "dev/classweave/runtime/";
    private static final String ANY_CLASS = PACKAGE + "Probes.class";
    private static final String MODULE = "dev.classweave:classweave-runtime";

    private EmbeddedRuntime() {}

    static boolean isDependencyOf(MavenProject project) {
        // The resolved artifacts lack those of the scope "runtime".
        return project.getArtifactMap().containsKey(MODULE)
                || project.getDependencies().stream()
                        .filter(it -> "runtime".equals(it.getScope()))
                        .anyMatch(it -> MODULE.equals(it.getGroupId() + ":" + it.getArtifactId()));
    }

    /** The JVM allows a package in one module only. */
    static void refuseSecondModule(Map<String, Path> files, MavenProject project)
            throws IOException, MojoFailureException {
        if (!files.containsKey("module-info.class") || !files.containsKey(ANY_CLASS)) return;
        for (Artifact artifact : project.getArtifacts()) {
            if (artifact.getArtifactHandler().isAddedToClasspath() && holdsRuntime(artifact.getFile())) {
                throw new MojoFailureException("This Java module and " + artifact.getArtifactId()
                        + " would each contain a copy of classweave's runtime, and the JVM does not allow one package"
                        + " in two modules. Add the dependency " + MODULE + " to both, with the plugin's version.");
            }
        }
    }

    private static boolean holdsRuntime(File file) throws IOException {
        if (!file.isFile()) return new File(file, ANY_CLASS).exists();
        try (ZipFile jar = new ZipFile(file)) {
            return jar.getEntry(ANY_CLASS) != null;
        }
    }

    /**
     * JaCoCo reports on every class in the output folder, but for those with an annotation named Generated. The
     * runtime's classes in {@code files} are replaced by copies in {@code folder} that have one.
     */
    static void hideFromCoverage(Map<String, Path> files, Path folder) throws IOException {
        for (Map.Entry<String, Path> file : files.entrySet()) {
            if (!file.getKey().startsWith(PACKAGE) || !file.getKey().endsWith(".class")) continue;
            ClassReader reader = new ClassReader(Files.readAllBytes(file.getValue()));
            ClassWriter writer = new ClassWriter(reader, 0);
            reader.accept(writer, 0);
            writer.visitAnnotation("L" + PACKAGE + "Generated;", false).visitEnd();
            Path copy = Files.createDirectories(folder).resolve(file.getValue().getFileName());
            file.setValue(Files.write(copy, writer.toByteArray()));
        }
    }
}
