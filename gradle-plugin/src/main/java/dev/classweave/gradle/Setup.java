package dev.classweave.gradle;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gradle.api.Project;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.util.PatternSet;
import org.gradle.jvm.toolchain.JavaInstallationMetadata;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** One project's settings, as lazy values for the JVM and Android wiring. */
final class Setup {
    static final List<String> ANDROID_LIBRARIES =
            List.of("com.android.library", "com.android.kotlin.multiplatform.library");

    final Project project;
    final ClassweaveExtension extension;
    final Provider<Engine> engine;
    final Provider<File> runtimeJar;
    private final FileCollection ruleFiles;

    Setup(Project project, ClassweaveExtension extension) {
        this.project = project;
        this.extension = extension;
        engine = EngineSource.of(project, extension.getExecutable());
        runtimeJar = engine.map(found -> found.runtimeJar);
        ruleFiles = project.files((Callable<?>)
                () -> extension.getRules().getFrom().isEmpty() ? "classweave.toml" : extension.getRules());
    }

    /** The rules as they apply to a variant with these names. */
    Rules rules(List<String> variantNames, boolean production) {
        return new Rules(project.provider(() -> options(variantNames, production)));
    }

    private List<String> options(List<String> variantNames, boolean production) {
        List<String> options = new ArrayList<>();
        ruleFiles.forEach(file -> options.add("--rules=" + relative(file.toPath())));
        variantNames.forEach(name -> options.add("--variant=" + name));
        extension.getVariants().get().forEach(name -> options.add("--variant=" + name));
        if (production || extension.getProduction().get()) options.add("--production");
        return options;
    }

    /** An Android library's dependencies are not part of it, so it cannot weave them. */
    boolean weavesDependencies() {
        return extension.getIncludeDependencies().get() && !isAndroidLibrary();
    }

    boolean isAndroidLibrary() {
        return ANDROID_LIBRARIES.stream().anyMatch(project.getPluginManager()::hasPlugin);
    }

    /** For a project that is compiled for the JVM. */
    void useJdk(Weaving weaving) {
        JavaToolchainService toolchains = project.getExtensions().getByType(JavaToolchainService.class);
        JavaPluginExtension java = project.getExtensions().getByType(JavaPluginExtension.class);
        // The launcher's own provider holds on to a service that a transform cannot have.
        Provider<JavaInstallationMetadata> jdk = project.provider(
                () -> toolchains.launcherFor(java.getToolchain()).get().getMetadata());
        weaving.getJdk().set(jdk.map(JavaInstallationMetadata::getInstallationPath));
        weaving.getJdkVersion()
                .set(jdk.map(metadata -> metadata.getLanguageVersion().asInt()));
    }

    /** Under Isolated Projects a plugin may not ask which tasks make a file, so this goes by where it is. */
    private boolean areGenerated() {
        Path build = project.getLayout().getBuildDirectory().get().getAsFile().toPath();
        boolean isDefault = extension.getRules().getFrom().isEmpty();
        return ruleFiles.getFiles().stream()
                .anyMatch(file -> file.toPath().startsWith(build) || !isDefault && !file.exists());
    }

    /** Whether the rules may name classes of other projects, which this one cannot judge. */
    private Provider<Boolean> areShared(Provider<RuleFacts> facts) {
        if (weavesDependencies()) return project.provider(() -> false);
        if (!project.getChildProjects().isEmpty()) return project.provider(() -> true);
        File folder = project.getProjectDir();
        Provider<List<String>> named = project.provider(
                () -> ruleFiles.getFiles().stream().map(File::getPath).collect(Collectors.toList()));
        return named.zip(facts, (own, described) -> Stream.concat(own.stream(), described.files().stream())
                .anyMatch(file -> !folder.toPath().resolve(file).normalize().startsWith(folder.toPath())));
    }

    private String relative(Path file) {
        Path folder = project.getProjectDir().toPath();
        Path path = file.getRoot().equals(folder.getRoot()) ? folder.relativize(file) : file;
        return path.toString().replace(File.separatorChar, '/');
    }

    final class Rules {
        final Provider<RuleFacts> facts;
        private final Provider<List<String>> options;

        private Rules(Provider<List<String>> options) {
            this.options = options;
            Provider<RuleFacts> described = project.getProviders().of(RuleFactsSource.class, source -> {
                RuleFactsSource.Parameters parameters = source.getParameters();
                parameters.getEngine().set(engine);
                parameters.getProjectDirectory().set(project.getProjectDir());
                parameters.getArguments().add("describe");
                parameters.getArguments().addAll(options);
            });
            Provider<RuleFacts> unknown = project.provider(() -> areGenerated() ? RuleFacts.ANYTHING : null);
            facts = unknown.orElse(described);
        }

        /** The files of a class path that may hold a patch. */
        Callable<FileCollection> patchesIn(FileCollection classpath) {
            Provider<List<String>> patterns = facts.map(RuleFacts::patchFiles);
            return () -> {
                List<String> wanted = patterns.get();
                return wanted.isEmpty() ? null : classpath.getAsFileTree().matching(new PatternSet().include(wanted));
            };
        }

        /** A task dependency that is there only if a rule may take a class file away. */
        Callable<List<?>> ifClassesMayGo(TaskProvider<?> task) {
            return () -> facts.get().whyClassesMayGo() == null ? List.of() : List.of(task);
        }

        void configure(Weaving weaving) {
            weaving.getEngine().set(engine);
            weaving.getEngineVersion().set(engine.map(found -> found.version));
            weaving.getProjectDirectory().set(project.getProjectDir());
            weaving.getRuleOptions().set(options);
            weaving.getSharedRules().set(areShared(facts));
            weaving.getRuleFiles().from(ruleFiles, facts.map(RuleFacts::files));
        }
    }
}
