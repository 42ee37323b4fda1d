package dev.classweave.gradle;

import com.android.build.api.artifact.ScopedArtifact;
import com.android.build.api.instrumentation.InstrumentationScope;
import com.android.build.api.variant.ScopedArtifacts;
import com.android.build.api.variant.Variant;
import java.util.Set;
import kotlin.Unit;
import org.gradle.api.Project;
import org.gradle.api.artifacts.component.ComponentIdentifier;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.artifacts.type.ArtifactTypeDefinition;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Spec;
import org.gradle.api.specs.Specs;
import org.gradle.api.tasks.TaskProvider;

/**
 * Gets woven dependencies into an Android variant, and keeps the Android plugin's (AGP's) cache of dexed dependencies.
 *
 * <p>{@link WeaveAndroidDependencies} weaves them with the variant. AGP offers each dependency's classes only to ASM
 * visitors, so {@link SubstituteWovenClasses} is one that hands over the woven class in place of the original. A jar
 * with no such class comes out as it went in, and is not dexed again. {@link VerifyWovenDependencies} then looks at
 * what AGP really has.
 */
final class AndroidDependencyWiring {
    /** AGP's name for the classes of a jar, an AAR or a module. The verification fails if it comes to mean less. */
    private static final String CLASSES_JAR = "android-classes-jar";

    private final Project project;
    private final Variant variant;
    private final Provider<Directory> folder;

    AndroidDependencyWiring(Project project, Variant variant, Provider<Directory> folder) {
        this.project = project;
        this.variant = variant;
        this.folder = folder;
    }

    /** Returns the woven jars that differ from the originals. */
    FileCollection apply(TaskProvider<WeaveAndroidDependencies> weave) {
        FileCollection jars = jars(Specs.satisfyAll());
        weave.configure(task -> {
            task.getDependencies().from(jars);
            task.getModules().from(jars(id -> id instanceof ProjectComponentIdentifier));
            task.getSalt().from(file("salt"));
            task.getIndex().set(file("index"));
            task.getKey().set(file("key"));
        });
        substitute(weave);
        verify(weave, jars);
        return project.files(project.files(weave.flatMap(WeaveAndroidDependencies::getIndex))
                .getElements()
                .map(index ->
                        WovenIndex.read(index.iterator().next().getAsFile()).wovenJars()));
    }

    private FileCollection jars(Spec<ComponentIdentifier> filter) {
        return variant.getRuntimeConfiguration()
                .getIncoming()
                .artifactView(view -> view.componentFilter(filter)
                        .getAttributes()
                        .attribute(ArtifactTypeDefinition.ARTIFACT_TYPE_ATTRIBUTE, CLASSES_JAR))
                .getFiles();
    }

    private void substitute(TaskProvider<WeaveAndroidDependencies> weave) {
        String name = "classweave" + project.getPath() + ":" + variant.getName();
        Provider<WovenDependencies> woven = project.getGradle()
                .getSharedServices()
                .registerIfAbsent(name, WovenDependencies.class, service -> service.getParameters()
                        .getIndex()
                        .set(file("index")));
        variant.getInstrumentation()
                .transformClassesWith(SubstituteWovenClasses.class, InstrumentationScope.ALL, given -> {
                    given.getKey().set(weave.flatMap(WeaveAndroidDependencies::getKey));
                    given.getWoven().set(woven);
                    return Unit.INSTANCE;
                });
        // Gradle transforms an outside jar without waiting for the tasks that make the transform's parameters. Of the
        // tasks that ask for such jars, only these do not wait for the variant's own classes anyway.
        Set<String> early = Set.of(
                AndroidWiring.taskName("mergeExtDex", variant, ""),
                AndroidWiring.taskName("desugar", variant, "FileDependencies"));
        project.getTasks().named(early::contains).configureEach(task -> task.dependsOn(weave));
    }

    private void verify(TaskProvider<WeaveAndroidDependencies> weave, FileCollection jars) {
        String name = AndroidWiring.taskName("verify", variant, "WovenDependencies");
        TaskProvider<VerifyWovenDependencies> verify = project.getTasks()
                .register(name, VerifyWovenDependencies.class, task -> {
                    task.getOriginals().from(jars);
                    task.getIndex().set(weave.flatMap(WeaveAndroidDependencies::getIndex));
                    task.getBuildDirectory().set(project.getLayout().getBuildDirectory());
                    task.getSalt().set(file("salt"));
                    task.getReceipt().set(file("verified"));
                });
        variant.getArtifacts()
                .forScope(ScopedArtifacts.Scope.ALL)
                .use(verify)
                .toGet(
                        ScopedArtifact.CLASSES.INSTANCE,
                        VerifyWovenDependencies::getJars,
                        VerifyWovenDependencies::getDirectories);
        weave.configure(task -> task.finalizedBy(verify));
    }

    private Provider<RegularFile> file(String name) {
        return folder.map(directory -> directory.file(name));
    }
}
