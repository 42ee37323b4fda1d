package dev.classweave.gradle;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.JavaExec;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.bundling.AbstractArchiveTask;
import org.gradle.api.tasks.bundling.War;
import org.gradle.jvm.application.tasks.CreateStartScripts;
import org.gradle.jvm.tasks.Jar;

/** Moves and checks the resources of a JVM project or target. Unless a rule may drop a class, it adds no work. */
final class ResourceWiring {
    /** The jars of other plugins that take their main class from {@code jar} or from {@code application}. */
    private static final List<String> PROGRAM_JARS = List.of("bootJar", "bootWar", "shadowJar");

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
        Provider<RegularFile> copyList =
                project.getLayout().getBuildDirectory().file("classweave/" + weave.getName() + "-copies.json");
        weave.configure(task -> {
            task.getResources().from((Callable<?>) () -> rules.facts.get().mayRename() ? moving : null);
            task.getUncheckedResources().set(setup.extension.getUncheckedResources());
            task.getCopyList().set(copyList);
        });
        project.getTasks().withType(AbstractArchiveTask.class).configureEach(task -> {
            CheckArchivedCopies action = project.getObjects().newInstance(CheckArchivedCopies.class);
            action.getCopyList().set(copyList);
            task.doLast("check the copies of moved resources", action);
        });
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

    /** The tasks that package or start the program wait for the check, and then check their own main classes. */
    void checkPackaging(TaskProvider<Jar> jar) {
        String title = "check the main class";
        project.getTasks().withType(Jar.class).configureEach(task -> {
            boolean isProgram = task.getName().equals(jar.getName()) || PROGRAM_JARS.contains(task.getName());
            if (isProgram) task.doLast(title, entryPointCheck(task));
        });
        if (project.getPluginManager().hasPlugin("application")) {
            project.getTasks().withType(JavaExec.class).configureEach(task -> {
                if (List.of("run", "bootRun").contains(task.getName())) task.doFirst(title, entryPointCheck(task));
            });
            project.getTasks()
                    .named("startScripts", CreateStartScripts.class, task -> task.doFirst(title, entryPointCheck(task)));
        }
        check.configure(task -> {
            if (project.getPluginManager().hasPlugin("war")) {
                task.getOtherFiles().from(project.getTasks().named("war", War.class).get().getWebAppDirectory());
            }
        });
    }

    private CheckEntryPoints entryPointCheck(Task task) {
        FileCollection goneLists = project.files(checkIfNeeded);
        task.getInputs().files(goneLists).withPropertyName("classweaveGoneClasses").withPathSensitivity(PathSensitivity.NONE);
        return new CheckEntryPoints(goneLists);
    }
}
