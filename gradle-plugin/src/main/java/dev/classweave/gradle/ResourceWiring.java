package dev.classweave.gradle;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaApplication;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.bundling.War;
import org.gradle.jvm.tasks.Jar;

/** Moves and checks the resources of a JVM project or target. Unless a rule may drop a class, it adds no work. */
final class ResourceWiring {
    private static final List<String> ENTRY_POINTS =
            List.of("Main-Class", "Premain-Class", "Agent-Class", "Launcher-Agent-Class");

    final TaskProvider<CheckResources> check;

    private final Project project;
    private final Callable<List<?>> checkIfNeeded;

    /** {@code processed} is what the task that processes the resources writes. */
    ResourceWiring(
            Setup setup,
            Setup.Rules rules,
            String checkName,
            TaskProvider<WeaveClasses> weave,
            FileCollection compiled,
            FileCollection processed) {
        project = setup.project;
        FileCollection moving = processed.getAsFileTree().matching(files -> files.exclude(MovingResources.LEFT_ALONE));
        weave.configure(task -> task.getResources().from((Callable<?>) () -> rules.facts.get().mayRename() ? moving : null));
        check = project.getTasks().register(checkName, CheckResources.class, task -> {
            task.useRules(setup, rules);
            task.getCompiledClasses().from(compiled);
            task.getWovenClasses().from(weave.flatMap(WeaveClasses::getDestination));
            task.getMovingResources().from(processed);
        });
        checkIfNeeded = rules.ifClassesMayGo(check);
    }

    /** The check follows all else that this task waits for, since some of that may add to the resources. */
    void checkBefore(String taskName) {
        TaskProvider<Task> lifecycle = project.getTasks().named(taskName);
        lifecycle.configure(task -> task.dependsOn(checkIfNeeded));
        check.configure(task -> task.mustRunAfter((Callable<?>) () -> lifecycle.get().getDependsOn().stream()
                .filter(other -> other != checkIfNeeded)
                .collect(Collectors.toList())));
    }

    /** The jar waits for the check, which then covers the classes that start the program. */
    void checkPackaging(TaskProvider<Jar> jar) {
        jar.configure(task -> task.dependsOn(checkIfNeeded));
        check.configure(task -> {
            for (String name : ENTRY_POINTS) {
                Object value = jar.get().getManifest().getAttributes().get(name);
                if (value != null) addEntryPoint(task, "The manifest's " + name, value);
            }
            JavaApplication application = project.getExtensions().findByType(JavaApplication.class);
            if (application != null) addEntryPoint(task, "application.mainClass", application.getMainClass());
            if (project.getPluginManager().hasPlugin("war")) {
                task.getOtherFiles().from(project.getTasks().named("war", War.class).get().getWebAppDirectory());
            }
        });
    }

    private void addEntryPoint(CheckResources task, String setting, Object value) {
        Provider<?> name = value instanceof Provider ? (Provider<?>) value : project.provider(() -> value);
        task.getEntryPoints().put(setting, name.map(Object::toString).orElse(""));
    }
}
