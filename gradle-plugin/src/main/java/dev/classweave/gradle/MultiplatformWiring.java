package dev.classweave.gradle;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.tasks.Jar;
import org.jetbrains.kotlin.gradle.plugin.KotlinCompilation;
import org.jetbrains.kotlin.gradle.plugin.KotlinPlatformType;
import org.jetbrains.kotlin.gradle.plugin.KotlinTarget;
import org.jetbrains.kotlin.gradle.plugin.KotlinTargetsContainer;

/** Weaves the main compilation of each JVM target of Kotlin Multiplatform. Its Android target is AGP's. */
final class MultiplatformWiring {
    private final Setup setup;
    private final Project project;

    MultiplatformWiring(Setup setup) {
        this.setup = setup;
        project = setup.project;
    }

    void apply() {
        Collection<KotlinTarget> targets =
                ((KotlinTargetsContainer) project.getExtensions().getByName("kotlin")).getTargets();
        project.afterEvaluate(evaluated -> {
            if (project.getState().getFailure() != null) return;
            Set<KotlinPlatformType> woven = Set.of(KotlinPlatformType.jvm, KotlinPlatformType.androidJvm);
            if (targets.stream().noneMatch(target -> woven.contains(target.getPlatformType()))) {
                throw new GradleException("dev.classweave has nothing to weave in " + project
                        + ", because that project has neither a JVM target nor an Android target.");
            }
            targets.stream().filter(MultiplatformWiring::isJvm).forEach(this::wire);
        });
    }

    /** AGP's own target says that it is of the JVM platform too. */
    private static boolean isJvm(KotlinTarget target) {
        return target.getPlatformType() == KotlinPlatformType.jvm
                && !target.getName().equals("android");
    }

    private void wire(KotlinTarget target) {
        if (setup.weavesDependencies() && !project.getPluginManager().hasPlugin("com.android.application")) {
            throw new GradleException("classweave cannot weave the dependencies of the Kotlin Multiplatform target "
                    + target.getName() + " in " + project + ". Remove includeDependencies there, and set it in a"
                    + " project that applies the java plugin and depends on this one.");
        }
        KotlinCompilation<?> main = target.getCompilations().getByName(KotlinCompilation.MAIN_COMPILATION_NAME);
        ConfigurableFileCollection classesDirs = main.getOutput().getClassesDirs();
        FileCollection compiled = project.files(classesDirs.getFrom().toArray())
                .builtBy(classesDirs.getBuiltBy().toArray());
        String title = Character.toUpperCase(target.getName().charAt(0)) + target.getName().substring(1);
        String name = "weave" + title + "Classes";
        Setup.Rules rules = setup.rules(List.of(target.getName()), false);
        DirectoryProperty build = project.getLayout().getBuildDirectory();
        TaskProvider<WeaveClasses> weave = project.getTasks().register(name, WeaveClasses.class, task -> {
            task.setDescription("Instruments the main classes of the " + target.getName() + " target.");
            task.useRules(rules);
            setup.useJdk(task.getWeaving());
            task.getClasses().from(compiled);
            task.getClasspath().from((Callable<?>) main::getCompileDependencyFiles);
            task.getDestination().convention(build.dir("classes/woven/" + target.getName()));
            task.getFileList().convention(build.file("classweave/woven-files-" + target.getName() + ".txt"));
        });
        classesDirs.setFrom(weave.flatMap(WeaveClasses::getDestination));

        Configuration runtime = RuntimeWiring.declare(setup);
        configuration(main.getDefaultSourceSet().getImplementationConfigurationName())
                .extendsFrom(runtime);
        for (KotlinCompilation<?> compilation : target.getCompilations()) {
            RuntimeWiring.useOnly(runtime, configuration(compilation.getRuntimeDependencyConfigurationName()));
        }
        TaskProvider<Jar> jar = project.getTasks().named(target.getArtifactsTaskName(), Jar.class);
        RuntimeWiring.placeBesideExecutableJar(setup, jar, classesDirs);

        FileCollection processed = project.files(project.getTasks().named(target.getName() + "ProcessResources"));
        ResourceWiring resources =
                new ResourceWiring(setup, rules, "check" + title + "WovenResources", weave, compiled, processed);
        // Here the weaving itself waits for the compilation's lifecycle task.
        weave.configure(task -> task.finalizedBy(rules.ifClassesMayGo(resources.check)));
        resources.checkPackaging(jar);
    }

    private Configuration configuration(String name) {
        return project.getConfigurations().getByName(name);
    }
}
