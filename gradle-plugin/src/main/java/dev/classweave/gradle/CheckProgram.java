package dev.classweave.gradle;

import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.TaskAction;

/** Checks the rules against the project and its dependencies together, which are woven one jar at a time. */
@CacheableTask
public abstract class CheckProgram extends WeaveTask {
    @Classpath
    public abstract ConfigurableFileCollection getClasses();

    @Classpath
    public abstract ConfigurableFileCollection getJars();

    /** Whether a rule may remove or hide something that another jar uses. */
    @Input
    public abstract Property<Boolean> getMayBreakLinks();

    /** With no classes {@code weaveClasses} is skipped, and so cannot judge what the rules matched. */
    boolean hasWork() {
        return getMayBreakLinks().get() || getClasses().getAsFileTree().isEmpty() && !getJars().isEmpty();
    }

    @TaskAction
    public void check() {
        getWeaving().check(getExec(), getClasses().plus(getJars()), sharedOptions());
    }
}
