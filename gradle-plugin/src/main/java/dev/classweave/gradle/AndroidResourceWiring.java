package dev.classweave.gradle;

import com.android.build.api.artifact.SingleArtifact;
import com.android.build.api.variant.CanMinifyCode;
import com.android.build.api.variant.SourceDirectories;
import com.android.build.api.variant.Sources;
import com.android.build.api.variant.Variant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.ConfigurationVariant;
import org.gradle.api.artifacts.type.ArtifactTypeDefinition;
import org.gradle.api.file.FileCollection;
import org.gradle.api.tasks.TaskProvider;

/** Checks the files that name an Android variant's classes. Unless a rule may drop a class, it adds no work. */
final class AndroidResourceWiring {
    private static final String KEEP_RULES = "android-consumer-proguard-rules";

    private final Setup setup;
    private final Project project;
    private final Variant variant;

    AndroidResourceWiring(Setup setup, Variant variant) {
        this.setup = setup;
        project = setup.project;
        this.variant = variant;
    }

    void apply(Setup.Rules rules, TaskProvider<? extends AndroidWeaveTask> weave, FileCollection woven) {
        String name = AndroidWiring.taskName("check", variant, "WovenResources");
        TaskProvider<CheckResources> check = project.getTasks().register(name, CheckResources.class, task -> {
            task.useRules(setup, rules);
            task.getCompiledClasses().from(AndroidWeaveTask.inputsOf(project, weave));
            task.getWovenClasses().from(woven);
            task.dependsOn(weave);
            // Annotation processors write service files among the classes, and AGP takes those from there unwoven.
            task.getOtherFiles().from(weave.flatMap(AndroidWeaveTask::getDirectories));
            addOwnFiles(task);
            if (setup.weavesDependencies()) addDependencies(task);
        });
        weave.configure(task -> task.finalizedBy(rules.ifClassesMayGo(check)));
        // A finalizer may run last, when a broken app has been installed or published.
        Set<String> packaging = Set.of(
                AndroidWiring.taskName("package", variant, ""),
                AndroidWiring.taskName("package", variant, "Bundle"),
                AndroidWiring.taskName("bundle", variant, "Aar"),
                AndroidWiring.taskName("bundleLibRuntimeToJar", variant, ""),
                AndroidWiring.taskName("bundleLibRuntimeToDir", variant, ""));
        project.getTasks().named(packaging::contains).configureEach(task -> task.dependsOn(rules.ifClassesMayGo(check)));
    }

    private void addOwnFiles(CheckResources task) {
        Sources sources = variant.getSources();
        task.getNamespace().set(variant.getNamespace());
        task.getOtherFiles().from(variant.getArtifacts().get(SingleArtifact.MERGED_MANIFEST.INSTANCE)
                .map(List::of)
                .orElse(List.of()));
        // A kind of source is null in a module that cannot have it.
        for (SourceDirectories.Layered layers : new SourceDirectories.Layered[] {sources.getRes(), sources.getAssets()}) {
            if (layers != null) task.getOtherFiles().from(layers.getAll());
        }
        task.getFixedResources().from((Callable<?>) this::javaResources);
        if (isMinified()) task.getKeepRules().from(variant.getProguardFiles());
        if (setup.isAndroidLibrary()) task.getKeepRules().from((Callable<?>) this::rulesForConsumers);
    }

    private void addDependencies(CheckResources task) {
        task.getOtherFiles().from(ofDependencies("android-res"), ofDependencies("android-assets"));
        task.getFixedResources().from(ofDependencies("android-java-res"));
        if (isMinified()) task.getKeepRules().from(ofDependencies(KEEP_RULES));
    }

    /** Unlike the sources, this task's output has what other plugins add. Its name is not part of AGP's API. */
    private Object javaResources() {
        String name = AndroidWiring.taskName("process", variant, "JavaRes");
        if (project.getTasks().getNames().contains(name)) return project.getTasks().named(name);
        SourceDirectories.Flat sources = variant.getSources().getResources();
        return sources == null ? null : sources.getAll();
    }

    private boolean isMinified() {
        return variant instanceof CanMinifyCode && ((CanMinifyCode) variant).isMinifyEnabled();
    }

    /** The variant of Kotlin Multiplatform is called androidMain, and its configuration androidRuntimeElements. */
    private FileCollection rulesForConsumers() {
        String name = variant.getName().replaceFirst("^androidMain$", "android") + "RuntimeElements";
        Configuration elements = project.getConfigurations().findByName(name);
        if (elements == null) return null;
        ConfigurationVariant rules = elements.getOutgoing().getVariants().findByName(KEEP_RULES);
        return rules == null ? null : rules.getArtifacts().getFiles();
    }

    private FileCollection ofDependencies(String type) {
        return variant.getRuntimeConfiguration()
                .getIncoming()
                .artifactView(view -> view.getAttributes().attribute(ArtifactTypeDefinition.ARTIFACT_TYPE_ATTRIBUTE, type))
                .getFiles();
    }
}
