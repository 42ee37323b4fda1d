package dev.classweave.gradle;

import com.android.build.api.artifact.ScopedArtifact;
import com.android.build.api.variant.AndroidComponentsExtension;
import com.android.build.api.variant.CanMinifyCode;
import com.android.build.api.variant.Component;
import com.android.build.api.variant.ScopedArtifacts;
import com.android.build.api.variant.Variant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import kotlin.jvm.functions.Function1;
import org.gradle.api.Action;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.ProjectDependency;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.invocation.Gradle;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.testing.Test;

/**
 * Weaves each Android variant so that the Android plugin (AGP) still dexes only what changed.
 *
 * <p>AGP dexes a jar whole whenever it changes, and a folder class by class. Its API names the result of a transform
 * as a file, but every reader of that result takes a folder as well, so the weaving task gives it one.
 */
final class AndroidWiring {
    private static final int API_WITHOUT_DESUGARING = 24;

    private final Setup setup;
    private final Project project;
    private final AndroidComponentsExtension<?, ?, ?> components;
    private final ListProperty<String> declaredNames;
    /** What has to wait until AGP has registered its tasks. */
    private final List<Runnable> afterAndroid = new ArrayList<>();

    AndroidWiring(Setup setup) {
        this.setup = setup;
        project = setup.project;
        components = project.getExtensions().getByType(AndroidComponentsExtension.class);
        declaredNames = project.getObjects().listProperty(String.class);
    }

    void apply() {
        Configuration runtime = RuntimeWiring.declare(setup);
        // Not on a library's own runtime class path, from which AGP would pack the file into the AAR.
        project.getConfigurations()
                .named(name -> name.endsWith("RuntimeElements"))
                .configureEach(elements -> elements.extendsFrom(runtime));
        onVariants(components, variant -> {
            addRuntime(variant, runtime);
            wire(variant);
        });
        project.afterEvaluate(evaluated -> afterAndroid.forEach(Runnable::run));
    }

    private static <V extends Variant> void onVariants(
            AndroidComponentsExtension<?, ?, V> all, Action<Variant> action) {
        all.onVariants(all.selector().all(), (Action<V>) action::execute);
    }

    private void addRuntime(Variant variant, Configuration runtime) {
        variant.getCompileConfiguration().extendsFrom(runtime);
        if (!setup.isAndroidLibrary()) RuntimeWiring.useOnly(runtime, variant.getRuntimeConfiguration());
        for (Component test : variant.getNestedComponents()) {
            if (test.getName().endsWith("Test")) RuntimeWiring.useOnly(runtime, test.getRuntimeConfiguration());
        }
    }

    private void wire(Variant variant) {
        List<String> names = names(variant);
        declaredNames.addAll(names);
        Setup.Rules rules = setup.rules(names, !variant.getDebuggable());
        boolean weavesDependencies = setup.weavesDependencies();
        Provider<Directory> folder = project.getLayout().getBuildDirectory().dir("classweave/" + variant.getName());
        String obstacle = weavesDependencies ? whyWholeProgram(variant, rules) : null;
        if (obstacle != null) {
            TaskProvider<WeaveAndroidProgram> weave = register(
                    variant,
                    rules,
                    WeaveAndroidProgram.class,
                    ScopedArtifacts.Scope.ALL,
                    WeaveAndroidProgram::getOutput);
            weave.configure(task -> task.getCause().set(obstacle));
            FileCollection woven = project.files(weave.flatMap(WeaveAndroidProgram::getOutput));
            new AndroidResourceWiring(setup, variant).apply(rules, weave, woven);
            if (rules.facts.get().whyClassesMayGo() != null) hideGoneClasses(variant, weave, woven, folder);
            runInUnitTests(variant, woven);
        } else if (weavesDependencies) {
            TaskProvider<WeaveAndroidDependencies> weave =
                    register(variant, rules, WeaveAndroidDependencies.class, folder);
            runInUnitTests(variant, new AndroidDependencyWiring(project, variant, folder).apply(weave));
        } else {
            TaskProvider<WeaveAndroidClasses> weave = register(variant, rules, WeaveAndroidClasses.class, folder);
            FileCollection woven = project.files(weave.flatMap(WeaveAndroidClasses::getWovenClasses));
            new AndroidResourceWiring(setup, variant).apply(rules, weave, woven);
        }
    }

    /** Null if the dependencies can be handed to AGP one by one. */
    private String whyWholeProgram(Variant variant, Setup.Rules rules) {
        String cause = rules.facts.get().whyClassesMayGo();
        if (cause != null || !dexesModulesAgainstDependencies(variant)) return cause;
        return "minSdk is below " + API_WITHOUT_DESUGARING + " and the app has other modules. To avoid that, develop"
                + " with a flavour whose minSdk is " + API_WITHOUT_DESUGARING + " or more, or have Android Studio build"
                + " for a device of that level";
    }

    /**
     * To dex a module for old devices, AGP needs its dependencies as the visitors leave them. Gradle makes those at
     * once, and nothing can have it wait for the weaving task.
     */
    private boolean dexesModulesAgainstDependencies(Variant variant) {
        String device = project.getProviders().gradleProperty("android.injected.build.api").getOrElse("");
        int deviceApi = device.matches("\\d{1,4}") ? Integer.parseInt(device) : 0;
        if (Math.max(variant.getMinSdk().getApiLevel(), deviceApi) >= API_WITHOUT_DESUGARING) return false;
        if (variant instanceof CanMinifyCode && ((CanMinifyCode) variant).isMinifyEnabled()) return false;
        Gradle gradle = project.getGradle();
        return !variant.getRuntimeConfiguration().getAllDependencies().withType(ProjectDependency.class).isEmpty()
                || project.getPluginManager().hasPlugin("com.android.test")
                || gradle.getParent() != null
                || !gradle.getIncludedBuilds().isEmpty();
    }

    private <T extends WeaveAndroidClasses> TaskProvider<T> register(
            Variant variant, Setup.Rules rules, Class<T> type, Provider<Directory> folder) {
        TaskProvider<T> weave = register(variant, rules, type, ScopedArtifacts.Scope.PROJECT, T::getResult);
        // This comes after AGP's own choice of a place for the result, and overrides it.
        weave.configure(task -> task.writeUnder(folder));
        return weave;
    }

    private <T extends AndroidWeaveTask> TaskProvider<T> register(
            Variant variant,
            Setup.Rules rules,
            Class<T> type,
            ScopedArtifacts.Scope scope,
            Function1<T, RegularFileProperty> result) {
        TaskProvider<T> weave = project.getTasks().register(taskName("weave", variant, "Classes"), type, task -> {
            task.setDescription("Instruments the classes of the " + variant.getName() + " variant.");
            task.useRules(rules);
            task.getBootClasspath().from(components.getSdkComponents().getBootClasspath());
            task.getClasspath().from(variant.getCompileClasspath());
            task.getDeclaredVariants().addAll(declaredNames);
            task.getDeclaredVariants().addAll(setup.extension.getVariants());
        });
        variant.getArtifacts()
                .forScope(scope)
                .use(weave)
                .toTransform(ScopedArtifact.CLASSES.INSTANCE, T::getJars, T::getDirectories, result);
        return weave;
    }

    /** AGP gives unit tests the module's own woven classes, but the dependencies as they came. */
    private void runInUnitTests(Variant variant, FileCollection woven) {
        withUnitTests(variant, tests -> tests.configure(test -> test.setClasspath(woven.plus(test.getClasspath()))));
    }

    private void hideGoneClasses(
            Variant variant, TaskProvider<WeaveAndroidProgram> weave, FileCollection woven, Provider<Directory> folder) {
        withUnitTests(variant, tests -> {
            ConfigurableFileCollection original = project.files();
            String name = taskName("prepare", variant, "WovenUnitTest");
            TaskProvider<HideGoneClasses> hide = project.getTasks().register(name, HideGoneClasses.class, task -> {
                task.setDescription("Takes renamed and removed classes off the class path of the unit tests.");
                task.getCompiledClasses().from(AndroidWeaveTask.inputsOf(project, weave));
                task.getWovenClasses().from(woven);
                task.getTestClasses().from((Callable<?>) () -> tests.get().getTestClassesDirs());
                task.getTestClasspath().from(original);
                task.getDestination().set(folder.map(it -> it.dir("unit-test")));
            });
            tests.configure(test -> {
                original.from(test.getClasspath());
                FileCollection destination = project.files(hide.flatMap(HideGoneClasses::getDestination));
                test.setClasspath(project.files(destination.getElements()
                        .map(only -> HideGoneClasses.classpathIn(only.iterator().next().getAsFile()))));
            });
        });
    }

    /** AGP sets the class path as it registers the task, so this has to come later. */
    private void withUnitTests(Variant variant, Consumer<TaskProvider<Test>> action) {
        String name = taskName("test", variant, "UnitTest");
        afterAndroid.add(() -> {
            if (project.getTasks().getNames().contains(name)) action.accept(project.getTasks().named(name, Test.class));
        });
    }

    static String taskName(String verb, Variant variant, String object) {
        String name = variant.getName();
        return verb + Character.toUpperCase(name.charAt(0)) + name.substring(1) + object;
    }

    /** The variant's name, its build type and each of its flavours. */
    private static List<String> names(Variant variant) {
        Set<String> names = new LinkedHashSet<>();
        names.add(variant.getName());
        names.add(variant.getBuildType());
        variant.getProductFlavors().forEach(dimensionAndFlavor -> names.add(dimensionAndFlavor.getSecond()));
        names.remove(null);
        return List.copyOf(names);
    }
}
