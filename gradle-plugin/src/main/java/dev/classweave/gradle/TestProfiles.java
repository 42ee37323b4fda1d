package dev.classweave.gradle;

import java.io.File;
import javax.inject.Inject;
import org.gradle.api.Action;
import org.gradle.api.Task;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.tasks.testing.Test;

/** Gives each JVM that a test task forks its own profile and timeline. */
public abstract class TestProfiles implements Action<Task> {
    abstract DirectoryProperty getFolder();

    @Inject
    protected abstract FileSystemOperations getFiles();

    static void keepApart(Test test) {
        TestProfiles profiles = test.getProject().getObjects().newInstance(TestProfiles.class);
        DirectoryProperty build = test.getProject().getLayout().getBuildDirectory();
        profiles.getFolder().set(build.dir("reports/classweave/" + test.getName()));
        test.getOutputs().dir(profiles.getFolder()).withPropertyName("classweaveProfiles");
        test.doFirst(profiles);
    }

    /** Runs after Gradle has read the task's inputs, so the paths stay out of its cache key. */
    @Override
    public void execute(Task task) {
        Test test = (Test) task;
        File folder = getFolder().get().getAsFile();
        getFiles().delete(delete -> delete.delete(getFolder().getAsFileTree()));
        direct(test, "classweave.profile", new File(folder, "profile-{pid}.json"));
        direct(test, "classweave.trace", new File(folder, "traces/trace-{pid}.json"));
    }

    private static void direct(Test test, String property, File usual) {
        Object chosen = test.getSystemProperties().get(property);
        boolean forksSeveral = test.getMaxParallelForks() > 1 || test.getForkEvery() > 0;
        if (chosen == null) {
            test.systemProperty(property, usual.getPath());
        } else if (forksSeveral && !chosen.toString().contains("{pid}")) {
            test.systemProperty(property, beforeExtension(chosen.toString(), "-{pid}"));
        }
    }

    private static String beforeExtension(String path, String suffix) {
        return path.replaceFirst("(\\.[^./\\\\]+)?$", suffix + "$0");
    }
}
