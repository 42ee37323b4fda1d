package dev.classweave.gradle;

import java.util.List;
import org.gradle.api.GradleException;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.plugins.PluginManager;

/** Has the classweave binary instrument the classes of a JVM or Android project. */
public abstract class ClassweavePlugin implements Plugin<Project> {
    private static final List<String> ANDROID_PLUGINS =
            List.of(AndroidWiring.APPLICATION, "com.android.library", "com.android.dynamic-feature");

    @Override
    public void apply(Project project) {
        ClassweaveExtension extension = project.getExtensions().create("classweave", ClassweaveExtension.class);
        Directory root = project.getLayout().getProjectDirectory().dir(project.getRootDir().getPath());
        extension.getExecutable().convention(
                project.getProviders().gradleProperty("classweave.executable").map(root::file));
        extension.getIncludeDependencies().convention(false);
        extension.getProduction().convention(false);

        Setup setup = new Setup(project, extension);
        PluginManager plugins = project.getPluginManager();
        plugins.withPlugin("java", java -> new JvmWiring(setup).apply());
        for (String id : ANDROID_PLUGINS) {
            plugins.withPlugin(id, android -> new AndroidWiring(setup).apply());
        }
        project.afterEvaluate(ClassweavePlugin::requireSomethingToWeave);
    }

    /** To do nothing in silence would ship classes that the user takes for woven. */
    private static void requireSomethingToWeave(Project project) {
        PluginManager plugins = project.getPluginManager();
        if (project.getState().getFailure() != null || plugins.hasPlugin("java")) return;
        if (ANDROID_PLUGINS.stream().anyMatch(plugins::hasPlugin)) return;
        throw new GradleException("dev.classweave has nothing to weave in " + project + ", which applies neither the"
                + " java plugin nor an Android one. To declare only its version there, add `apply false`.");
    }
}
