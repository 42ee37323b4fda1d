package dev.classweave.gradle;

import java.util.List;
import java.util.stream.Stream;
import org.gradle.api.GradleException;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.plugins.PluginManager;
import org.gradle.api.tasks.testing.Test;

/** Has the classweave binary instrument the classes of a JVM or Android project. */
public abstract class ClassweavePlugin implements Plugin<Project> {
    private static final List<String> ANDROID_APPS =
            List.of("com.android.application", "com.android.dynamic-feature", "com.android.test");
    private static final String MULTIPLATFORM = "org.jetbrains.kotlin.multiplatform";

    @Override
    public void apply(Project project) {
        ClassweaveExtension extension = project.getExtensions().create("classweave", ClassweaveExtension.class);
        Directory root = project.getLayout()
                .getProjectDirectory()
                .dir(project.getRootDir().getPath());
        extension
                .getExecutable()
                .convention(project.getProviders()
                        .gradleProperty("classweave.executable")
                        .map(root::file));
        extension.getIncludeDependencies().convention(false);
        extension.getProduction().convention(false);

        Setup setup = new Setup(project, extension);
        PluginManager plugins = project.getPluginManager();
        plugins.withPlugin("java", java -> new JvmWiring(setup).apply());
        for (String id : ANDROID_APPS) with(project, id, () -> new AndroidWiring(setup).apply());
        for (String id : Setup.ANDROID_LIBRARIES) with(project, id, () -> new AndroidWiring(setup).apply());
        with(project, MULTIPLATFORM, () -> new MultiplatformWiring(setup).apply());
        plugins.withPlugin("maven-publish", maven -> new RuntimePublishing(setup).applyToMaven());
        plugins.withPlugin("ivy-publish", ivy -> new RuntimePublishing(setup).applyToIvy());
        project.getTasks().withType(Test.class).configureEach(TestProfiles::keepApart);
        project.afterEvaluate(ClassweavePlugin::requireSomethingToWeave);
    }

    /** Runs wiring that needs the classes of another plugin. A root project's plugins cannot see a subproject's. */
    private static void with(Project project, String id, Runnable wiring) {
        project.getPluginManager().withPlugin(id, plugin -> {
            try {
                wiring.run();
            } catch (NoClassDefFoundError missing) {
                throw new GradleException(
                        "dev.classweave cannot see the classes of " + id + ", because a subproject declares that"
                                + " plugin and a project above it declares dev.classweave. Declare both in the root"
                                + " project's plugins block, with their versions and `apply false`.",
                        missing);
            }
        });
    }

    /** To do nothing in silence would ship classes that the user takes for woven. */
    private static void requireSomethingToWeave(Project project) {
        if (project.getState().getFailure() != null) return;
        Stream<String> ids = Stream.of(List.of("java", MULTIPLATFORM), ANDROID_APPS, Setup.ANDROID_LIBRARIES)
                .flatMap(List::stream);
        if (ids.anyMatch(project.getPluginManager()::hasPlugin)) return;
        throw new GradleException("dev.classweave has nothing to weave in " + project + ", because that project applies"
                + " none of the java, Kotlin Multiplatform and Android plugins. Apply one of them. If you only meant"
                + " to declare the version of dev.classweave there, add `apply false` after it.");
    }
}
