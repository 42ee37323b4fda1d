package dev.classweave.gradle;

import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.gradle.api.Action;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.component.ComponentIdentifier;
import org.gradle.api.artifacts.component.ModuleComponentIdentifier;
import org.gradle.api.artifacts.transform.TransformAction;
import org.gradle.api.artifacts.transform.TransformParameters;
import org.gradle.api.artifacts.type.ArtifactTypeDefinition;
import org.gradle.api.attributes.Attribute;
import org.gradle.api.attributes.AttributeContainer;
import org.gradle.api.attributes.LibraryElements;
import org.gradle.api.file.FileCollection;
import org.gradle.api.provider.Provider;
import org.gradle.api.provider.SetProperty;
import org.gradle.api.specs.Spec;
import org.gradle.api.specs.Specs;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskProvider;

/**
 * Weaves a JVM project's dependencies, by transforms between these stages of a jar:
 *
 * <pre>
 * raw -&gt; opened                     the compile class path, with access changes only
 * raw -&gt; counted -&gt; woven           the runtime class path
 *                -&gt; counts          for weaveClasses, which judges the matches of all together
 * </pre>
 */
final class DependencyWiring {
    private static final Attribute<String> STAGE = Attribute.of("dev.classweave.stage", String.class);
    private static final String RAW = "raw";
    private static final String OPENED = "opened";
    private static final String COUNTED = "counted";
    private static final String WOVEN = "woven";
    private static final String COUNTS = "counts";

    private final Project project;
    private final Setup.Rules rules;
    private final Consumer<Weaving> useJdk;
    private final SourceSet main;
    private final Configuration mainRuntime;

    DependencyWiring(Project project, Setup.Rules rules, Consumer<Weaving> useJdk, SourceSet main) {
        this.project = project;
        this.rules = rules;
        this.useJdk = useJdk;
        this.main = main;
        mainRuntime = configuration(main.getRuntimeClasspathConfigurationName());
    }

    void apply(
            SourceSetContainer sourceSets,
            FileCollection compiled,
            TaskProvider<WeaveClasses> weave,
            TaskProvider<CheckResources> checkResources) {
        registerTransforms(compiled);
        mainRuntime.getAttributes().attribute(STAGE, WOVEN);
        FileCollection counts = view(mainRuntime, COUNTS, Specs.satisfyAll())
                .filter(file -> file.getName().equals(WeaveDependency.COUNTS));
        // With a mistake in the rules, one failing task says more than a failure for each jar.
        weave.configure(task -> {
            task.getDependencyCounts().from(when(rules.facts.map(RuleFacts::areSound), counts));
            // The names in the rules are judged there too.
            task.getClasspath().from(view(mainRuntime, RAW, Specs.satisfyAll()));
        });
        checkTogether(compiled, weave);
        checkFolders(compiled, weave);
        // The project's resources may name a class that a rule removes from a dependency.
        checkResources.configure(task -> {
            task.getCompiledClasses().from(view(mainRuntime, RAW, Specs.satisfyAll()));
            task.getWovenClasses().from(when(rules.facts.map(RuleFacts::areSound), mainRuntime));
        });
        Spec<ComponentIdentifier> usedByMain = usedByMain();
        sourceSets.configureEach(sourceSet -> {
            openToCompiler(configuration(sourceSet.getCompileClasspathConfigurationName()));
            if (sourceSet != main) weaveShared(sourceSet, usedByMain);
        });
    }

    private void checkTogether(FileCollection compiled, TaskProvider<WeaveClasses> weave) {
        TaskProvider<CheckProgram> check = project.getTasks().register("checkWovenProgram", CheckProgram.class, task -> {
            task.setDescription("Checks the rules against the main classes and all dependencies together.");
            task.useRules(rules);
            useJdk.accept(task.getWeaving());
            task.getClasses().from(compiled);
            task.getJars().from(view(mainRuntime, RAW, Specs.satisfyAll())
                    .filter(file -> file.isDirectory() || Jars.isArchive(file.getName()))
                    .filter(file -> !file.getName().equals(Engine.RUNTIME_JAR)));
            task.getClasspath().from((Callable<?>) main::getCompileClasspath, view(mainRuntime, RAW, Specs.satisfyAll()));
            task.getMayBreakLinks().set(rules.facts.map(RuleFacts::mayBreakLinks));
            task.onlyIf(self -> ((CheckProgram) self).hasWork());
            task.mustRunAfter(weave);
        });
        project.getTasks().named(main.getClassesTaskName(), classes -> classes.dependsOn(check));
    }

    /** This comes first, since a rule that matches only in such a folder would be said to match nothing. */
    private void checkFolders(FileCollection compiled, TaskProvider<WeaveClasses> weave) {
        TaskProvider<CheckFolders> check = project.getTasks().register("checkFolderDependencies", CheckFolders.class, task -> {
            task.setDescription("Checks that the rules change no dependency that is not a jar.");
            task.useRules(rules);
            useJdk.accept(task.getWeaving());
            FileCollection dependencies = view(mainRuntime, RAW, Specs.satisfyAll());
            task.getFolders().from(dependencies.filter(CheckFolders::isPassedOver));
            task.getClasspath().from(compiled, (Callable<?>) main::getCompileClasspath, dependencies);
        });
        weave.configure(task -> task.dependsOn(check));
    }

    private void registerTransforms(FileCollection compiled) {
        project.getDependencies().getAttributesSchema().attribute(STAGE);
        project.getDependencies().getArtifactTypes().getByName(ArtifactTypeDefinition.JAR_TYPE)
                .getAttributes().attribute(STAGE, RAW);
        register(WeaveDependency.class, RAW, OPENED, parameters -> configure(parameters, true));
        register(WeaveDependency.class, RAW, COUNTED, parameters -> {
            configure(parameters, false);
            // As an input, the application would have every jar woven again whenever its own interface changes.
            FileCollection application = compiled.plus(view(mainRuntime, RAW, Specs.satisfyAll()));
            parameters.getApplication().from(when(rules.facts.map(RuleFacts::nameClasses), application));
            parameters.getPatches().from(rules.patchesIn(application));
        });
        register(Pick.class, COUNTED, WOVEN, parameters -> parameters.getCounts().set(false));
        register(Pick.class, COUNTED, COUNTS, parameters -> parameters.getCounts().set(true));
    }

    private void configure(WeaveDependency.Parameters parameters, boolean accessOnly) {
        rules.configure(parameters.getWeaving());
        useJdk.accept(parameters.getWeaving());
        parameters.getAccessOnly().set(accessOnly);
    }

    private <P extends TransformParameters> void register(
            Class<? extends TransformAction<P>> action, String from, String to, Action<P> parameters) {
        project.getDependencies().registerTransform(action, transform -> {
            transform.getFrom().attribute(STAGE, from);
            transform.getTo().attribute(STAGE, to);
            transform.parameters(parameters);
        });
    }

    /** Other projects then come as jars too, in place of their class folders. */
    private void openToCompiler(Configuration compileClasspath) {
        Provider<Boolean> opens = rules.facts.map(RuleFacts::changeAccess);
        AttributeContainer attributes = compileClasspath.getAttributes();
        LibraryElements usual = attributes.getAttribute(LibraryElements.LIBRARY_ELEMENTS_ATTRIBUTE);
        LibraryElements jar = project.getObjects().named(LibraryElements.class, LibraryElements.JAR);
        attributes.attributeProvider(STAGE, opens.map(yes -> yes ? OPENED : RAW));
        attributes.attributeProvider(
                LibraryElements.LIBRARY_ELEMENTS_ATTRIBUTE, opens.map(yes -> yes || usual == null ? jar : usual));
    }

    /** Tests see the application's dependencies as it does. Their own, such as JUnit, are left alone. */
    private void weaveShared(SourceSet sourceSet, Spec<ComponentIdentifier> usedByMain) {
        Configuration runtime = configuration(sourceSet.getRuntimeClasspathConfigurationName());
        FileCollection others = sourceSet.getRuntimeClasspath().minus(view(runtime, RAW, usedByMain));
        sourceSet.setRuntimeClasspath(others.plus(view(runtime, WOVEN, usedByMain)));
    }

    /** In any version. The configuration cache stores the result, so that holds names and no configuration. */
    private Spec<ComponentIdentifier> usedByMain() {
        SetProperty<String> modules = project.getObjects().setProperty(String.class);
        modules.set(project.provider(() -> mainRuntime.getIncoming().getResolutionResult().getAllComponents().stream()
                .map(component -> withoutVersion(component.getId()))
                .collect(Collectors.toSet())));
        modules.finalizeValueOnRead();
        return id -> !(id instanceof ModuleComponentIdentifier) || modules.get().contains(withoutVersion(id));
    }

    private static String withoutVersion(ComponentIdentifier id) {
        boolean isModule = id instanceof ModuleComponentIdentifier;
        return (isModule ? ((ModuleComponentIdentifier) id).getModuleIdentifier() : id).toString();
    }

    private Configuration configuration(String name) {
        return project.getConfigurations().getByName(name);
    }

    private static FileCollection view(Configuration configuration, String stage, Spec<ComponentIdentifier> filter) {
        return configuration.getIncoming()
                .artifactView(view -> view.componentFilter(filter).getAttributes().attribute(STAGE, stage))
                .getFiles();
    }

    /** The condition is settled while configuring, so that Gradle knows which tasks make the files. */
    private static Callable<FileCollection> when(Provider<Boolean> condition, FileCollection files) {
        return () -> condition.get() ? files : null;
    }
}
