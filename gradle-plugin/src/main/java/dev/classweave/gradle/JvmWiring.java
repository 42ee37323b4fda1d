package dev.classweave.gradle;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.tasks.Jar;

/** Puts {@code weaveClasses} between the compilers and all that uses the main source set's classes. */
final class JvmWiring {
    private final Setup setup;
    private final Project project;
    private final Setup.Rules rules;
    private final JavaPluginExtension java;
    private final SourceSet main;
    private final ConfigurableFileCollection compiled;

    JvmWiring(Setup setup) {
        this.setup = setup;
        project = setup.project;
        rules = setup.rules(List.of(), false);
        java = project.getExtensions().getByType(JavaPluginExtension.class);
        main = java.getSourceSets().getByName(SourceSet.MAIN_SOURCE_SET_NAME);
        compiled = project.files();
    }

    void apply() {
        DirectoryProperty build = project.getLayout().getBuildDirectory();
        Provider<Directory> destination = build.dir("classes/woven/main");
        TaskProvider<WeaveClasses> weave = project.getTasks().register("weaveClasses", WeaveClasses.class, task -> {
            task.setDescription("Instruments the main classes.");
            task.useRules(rules);
            setup.useJdk(task.getWeaving());
            task.getClasses().from(compiled);
            task.getClasspath().from((Callable<?>) main::getCompileClasspath);
            task.getDestination().convention(destination);
            task.getFileList().convention(build.file("classweave/woven-files.txt"));
            task.getLateFolders()
                    .set(project.provider(
                            () -> foldersOtherThan(task.getDestination().get())));
        });
        project.getTasks().named(main.getClassesTaskName(), classes -> classes.dependsOn(weave));
        ResourceWiring resources = wireResources(weave);
        Configuration runtime = RuntimeWiring.declare(setup);
        project.getConfigurations()
                .getByName(main.getImplementationConfigurationName())
                .extendsFrom(runtime);
        for (String classpath : List.of(
                JavaPlugin.RUNTIME_CLASSPATH_CONFIGURATION_NAME,
                JavaPlugin.TEST_RUNTIME_CLASSPATH_CONFIGURATION_NAME)) {
            RuntimeWiring.useOnly(runtime, project.getConfigurations().getByName(classpath));
        }
        // Only now have all languages named their class folders.
        project.afterEvaluate(evaluated -> {
            substitute(weave);
            if (project.getPluginManager().hasPlugin(KotlinWiring.PLUGIN)) {
                new KotlinWiring(project, main).apply(compiled, weave);
            }
            TaskProvider<Jar> jar = project.getTasks().named(main.getJarTaskName(), Jar.class);
            RuntimeWiring.placeBesideExecutableJar(setup, jar, main.getOutput().getClassesDirs());
            resources.checkPackaging(jar);
            if (setup.extension.getIncludeDependencies().get()) {
                new DependencyWiring(project, rules, setup::useJdk, main)
                        .apply(java.getSourceSets(), compiled, weave, resources.check);
            }
        });
    }

    private ResourceWiring wireResources(TaskProvider<WeaveClasses> weave) {
        FileCollection processed = project.files(project.getTasks().named(main.getProcessResourcesTaskName()));
        ResourceWiring resources = new ResourceWiring(setup, rules, "checkWovenResources", weave, compiled, processed);
        resources.check.configure(task -> task.getFixedResources().from(main.getOutput().getDirs()));
        resources.checkBefore(main.getClassesTaskName());
        return resources;
    }

    private void substitute(TaskProvider<WeaveClasses> weave) {
        ConfigurableFileCollection classesDirs =
                (ConfigurableFileCollection) main.getOutput().getClassesDirs();
        compiled.from(classesDirs.getFrom().toArray())
                .builtBy(classesDirs.getBuiltBy().toArray());
        classesDirs.setFrom(weave.flatMap(WeaveClasses::getDestination));
    }

    private List<String> foldersOtherThan(Directory woven) {
        return main.getOutput().getClassesDirs().getFiles().stream()
                .filter(folder -> !folder.equals(woven.getAsFile()))
                .map(project::relativePath)
                .collect(Collectors.toList());
    }
}
