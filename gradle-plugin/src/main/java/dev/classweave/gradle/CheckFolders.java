package dev.classweave.gradle;

import groovy.json.JsonSlurper;
import java.io.File;
import java.util.List;
import java.util.Map;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.SkipWhenEmpty;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Gradle offers only jars to the transform that weaves dependencies, so this fails if the rules would change others. */
@DisableCachingByDefault(because = "It is quicker than a cache")
public abstract class CheckFolders extends WeaveTask {
    /** The dependencies that are folders, or archives with another extension. */
    @InputFiles
    @SkipWhenEmpty
    @IgnoreEmptyDirectories
    @PathSensitive(PathSensitivity.ABSOLUTE)
    public abstract ConfigurableFileCollection getFolders();

    static boolean isPassedOver(File dependency) {
        String name = dependency.getName();
        return dependency.isDirectory() || Jars.isArchive(name) && !name.endsWith(".jar");
    }

    @TaskAction
    public void check() {
        for (File folder : getFolders()) {
            if (!wouldChange(folder)) continue;
            throw new GradleException("The rules change classes in the dependency " + folder + ", but the plugin can"
                    + " weave a dependency only if it is a .jar file. Depend on a jar of these classes, such as the output"
                    + " of a Jar task, or leave them out of the rules with `except`. To weave a folder as a part of this"
                    + " project, add it to sourceSets.main.output.classesDirs instead.");
        }
    }

    private boolean wouldChange(File folder) {
        if (Contents.classNames(List.of(folder)).isEmpty()) return false;
        Weaving.Options options = sharedOptions().add("--partial=" + new File(getTemporaryDir(), "counts"));
        try {
            getWeaving().check(getExec(), List.of(folder), options);
        } catch (Engine.Failure failure) {
            throw new Engine.Failure("In the dependency " + folder + ":\n" + failure.getMessage());
        }
        Map<?, ?> report = (Map<?, ?>) new JsonSlurper().parse(getReport().get().getAsFile(), "UTF-8");
        return ((Number) ((Map<?, ?>) report.get("classes")).get("changed")).intValue() > 0;
    }
}
