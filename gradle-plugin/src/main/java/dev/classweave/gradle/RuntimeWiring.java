package dev.classweave.gradle;

import java.util.Map;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.file.FileCollection;
import org.gradle.api.java.archives.Attributes;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.tasks.Jar;

/**
 * Gets the runtime to wherever a project's classes go. Within a build it is one file, which needs no repository.
 * {@link RuntimePublishing} makes it a module for other builds.
 */
final class RuntimeWiring {
    static final String GROUP = "dev.classweave";
    static final String MODULE = "classweave-runtime";

    private RuntimeWiring() {}

    /** The configuration that holds the file, whatever the rules, since the program's own code may call it. */
    static Configuration declare(Setup setup) {
        Project project = setup.project;
        Configuration runtime = project.getConfigurations().findByName("classweaveRuntime");
        if (runtime != null) return runtime;
        runtime =
                project.getConfigurations().dependencyScope("classweaveRuntime").get();
        runtime.getDependencies().add(project.getDependencies().create(project.files(setup.runtimeJar)));
        return runtime;
    }

    /** Puts the file on a class path, in place of the module that published libraries ask for. */
    static void useOnly(Configuration runtime, Configuration classpath) {
        classpath.extendsFrom(runtime).exclude(Map.of("group", GROUP, "module", MODULE));
    }

    /** Keeps {@code java -jar build/libs/app.jar} working. */
    static void placeBesideExecutableJar(Setup setup, TaskProvider<Jar> jar, FileCollection woven) {
        Project project = setup.project;
        boolean weavesDependencies = setup.extension.getIncludeDependencies().get();
        Provider<Boolean> needed = woven.getElements().map(built -> weavesDependencies || RuntimeUse.isNeededBy(woven));
        String name =
                "copyClassweaveRuntime" + (jar.getName().equals(JavaPlugin.JAR_TASK_NAME) ? "" : "For" + jar.getName());
        TaskProvider<CopyRuntime> copy = project.getTasks().register(name, CopyRuntime.class, task -> {
            task.getSource().fileProvider(setup.runtimeJar);
            task.getCopy()
                    .set(jar.get()
                            .getDestinationDirectory()
                            .file(Engine.RUNTIME_JAR)
                            .get());
            task.dependsOn(woven);
            task.onlyIf("the classes call the runtime", always -> needed.get());
        });
        jar.configure(task -> {
            Attributes manifest = task.getManifest().getAttributes();
            if (!manifest.containsKey("Main-Class")) return;
            Object given = manifest.getOrDefault("Class-Path", "");
            Provider<?> before = given instanceof Provider ? (Provider<?>) given : project.provider(() -> given);
            manifest.put("Class-Path", needed.zip(before, RuntimeWiring::classPath));
            task.dependsOn(copy);
        });
    }

    /** Null leaves the attribute out. */
    private static String classPath(boolean needsRuntime, Object given) {
        String path = given.toString();
        if (needsRuntime && !path.contains(Engine.RUNTIME_JAR)) path = (path + " " + Engine.RUNTIME_JAR).strip();
        return path.isEmpty() ? null : path;
    }
}
