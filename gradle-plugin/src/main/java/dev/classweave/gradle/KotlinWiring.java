package dev.classweave.gradle;

import java.io.File;
import java.util.Set;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ConfigurationVariant;
import org.gradle.api.artifacts.type.ArtifactTypeDefinition;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileTreeElement;
import org.gradle.api.file.SourceDirectorySet;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.bundling.Jar;

/** Closes the ways by which the Kotlin plugin hands out unwoven classes, past the source set's class folders. */
final class KotlinWiring {
    static final String PLUGIN = "org.jetbrains.kotlin.jvm";

    private final Project project;
    private final SourceSet main;

    KotlinWiring(Project project, SourceSet main) {
        this.project = project;
        this.main = main;
    }

    void apply(ConfigurableFileCollection compiled, TaskProvider<WeaveClasses> weave) {
        SourceDirectorySet kotlin = (SourceDirectorySet) main.getExtensions().getByName("kotlin");
        Provider<Directory> unwoven = kotlin.getClassesDirectory().orElse(kotlin.getDestinationDirectory());
        compiled.from(unwoven);
        project.getTasks().named(main.getJarTaskName(), Jar.class, jar -> jar.exclude(entry -> isIn(unwoven, entry)));
        offerOnlyWoven(compiled.getFiles(), weave);
    }

    /** To ask an archive's entry for its file unpacks it, so that comes last. */
    private static boolean isIn(Provider<Directory> folder, FileTreeElement entry) {
        File candidate = new File(folder.get().getAsFile(), entry.getPath());
        return candidate.exists() && candidate.equals(entry.getFile());
    }

    /** Other projects compile against these folders, and must see what the rules opened or added. */
    private void offerOnlyWoven(Set<File> unwoven, TaskProvider<WeaveClasses> weave) {
        ConfigurationVariant classes = project.getConfigurations().getByName(main.getApiElementsConfigurationName())
                .getOutgoing().getVariants().findByName("classes");
        if (classes == null || !classes.getArtifacts().removeIf(folder -> unwoven.contains(folder.getFile()))) return;
        if (!classes.getArtifacts().isEmpty()) return;
        classes.artifact(weave.flatMap(WeaveClasses::getDestination),
                folder -> folder.setType(ArtifactTypeDefinition.JVM_CLASS_DIRECTORY));
    }
}
