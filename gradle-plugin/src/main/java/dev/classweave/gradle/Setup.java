package dev.classweave.gradle;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.gradle.api.Project;
import org.gradle.api.file.FileCollection;
import org.gradle.api.provider.Provider;

/** One project's settings, as lazy values for the JVM and Android wiring. */
final class Setup {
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
        ruleFiles = project.files(
                (Callable<?>) () -> extension.getRules().getFrom().isEmpty() ? "classweave.toml" : extension.getRules());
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

    /** Whether the rules may name classes of other projects, which this one cannot judge. */
    private boolean sharesRules(RuleFacts facts) {
        if (extension.getIncludeDependencies().get()) return false;
        Path folder = project.getProjectDir().toPath();
        Predicate<File> isOutside = file -> !file.toPath().normalize().startsWith(folder);
        return !project.getChildProjects().isEmpty()
                || ruleFiles.plus(project.files(facts.files())).getFiles().stream().anyMatch(isOutside);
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
            Provider<RuleFacts> described = project.getProviders().of(RuleFacts.Source.class, source -> {
                RuleFacts.Source.Parameters parameters = source.getParameters();
                parameters.getEngine().set(engine);
                parameters.getProjectDirectory().set(project.getProjectDir());
                parameters.getArguments().add("describe");
                parameters.getArguments().addAll(options);
            });
            Provider<RuleFacts> unknown = project.provider(
                    () -> ruleFiles.getBuildDependencies().getDependencies(null).isEmpty() ? null : RuleFacts.ANYTHING);
            facts = unknown.orElse(described);
        }

        void configure(Weaving weaving) {
            weaving.getEngine().set(engine);
            weaving.getEngineVersion().set(engine.map(found -> found.version));
            weaving.getProjectDirectory().set(project.getProjectDir());
            weaving.getRuleOptions().set(options);
            weaving.getSharedRules().set(facts.map(Setup.this::sharesRules));
            weaving.getRuleFiles().from(ruleFiles, facts.map(RuleFacts::files));
        }
    }
}
