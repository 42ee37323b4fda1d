package dev.classweave.gradle;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import kotlin.Pair;
import kotlin.jvm.functions.Function1;
import org.gradle.api.Action;
import org.gradle.api.Project;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.testing.Test;

/** Gives each Android variant a task that transforms its classes, through the Variant API. */
final class AndroidWiring {
    static final String APPLICATION = "com.android.application";

    private static final String EXTENSION = "variant.AndroidComponentsExtension";
    private static final String COMPONENT = "variant.Component";

    private final Setup setup;
    private final Project project;
    private final Object components;
    private final Agp agp;

    AndroidWiring(Setup setup) {
        this.setup = setup;
        project = setup.project;
        components = project.getExtensions().getByName("androidComponents");
        agp = new Agp(components);
    }

    void apply() {
        project.getDependencies().add("compileOnly", project.files(setup.runtimeJar));
        project.getTasks().withType(Test.class).configureEach(TestProfiles::keepApart);
        Object all = agp.call(agp.call(components, EXTENSION, "selector"), "variant.VariantSelector", "all");
        agp.call(components, EXTENSION, "onVariants", all, (Action<Object>) this::wire);
    }

    private void wire(Object variant) {
        String name = (String) agp.call(variant, COMPONENT, "getName");
        Setup.Rules rules = setup.rules(names(variant), !(Boolean) agp.call(variant, COMPONENT, "getDebuggable"));
        boolean isApplication = project.getPluginManager().hasPlugin(APPLICATION);
        // A library's dependencies are not part of it, so only an application can weave them.
        boolean weavesAll = isApplication && setup.extension.getIncludeDependencies().get();

        String taskName = "weave" + Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Classes";
        Object sdk = agp.call(components, EXTENSION, "getSdkComponents");
        transform(variant, weavesAll, project.getTasks().register(taskName, WeaveAndroidClasses.class, task -> {
            task.setDescription("Instruments the classes of the " + name + " variant.");
            task.useRules(rules);
            task.getBootClasspath().from(agp.call(sdk, "dsl.SdkComponents", "getBootClasspath"));
            task.getClasspath().from(agp.call(variant, COMPONENT, "getCompileClasspath"));
            task.getClassesOnly().set(weavesAll);
        }));

        // An AAR bundles its file dependencies, so a library has the runtime only if its probes need it.
        Callable<?> runtime = () -> isApplication || rules.facts.get().needRuntime() ? setup.runtimeJar.get() : null;
        project.getDependencies().add(name + "RuntimeOnly", project.files(runtime));
    }

    /** The variant's name, its build type and each of its flavours. */
    private List<String> names(Object variant) {
        Set<String> names = new LinkedHashSet<>();
        names.add((String) agp.call(variant, COMPONENT, "getName"));
        names.add((String) agp.call(variant, COMPONENT, "getBuildType"));
        for (Object dimensionAndFlavor : (List<?>) agp.call(variant, COMPONENT, "getProductFlavors")) {
            names.add((String) ((Pair<?, ?>) dimensionAndFlavor).getSecond());
        }
        names.remove(null);
        return List.copyOf(names);
    }

    private void transform(Object variant, boolean all, TaskProvider<WeaveAndroidClasses> task) {
        Object scope = agp.constant("variant.ScopedArtifacts$Scope", all ? "ALL" : "PROJECT");
        Object scoped = agp.call(agp.call(variant, COMPONENT, "getArtifacts"), "artifact.Artifacts", "forScope", scope);
        Function1<WeaveAndroidClasses, ?> jars = WeaveAndroidClasses::getJars;
        Function1<WeaveAndroidClasses, ?> directories = WeaveAndroidClasses::getDirectories;
        Function1<WeaveAndroidClasses, ?> output = WeaveAndroidClasses::getOutput;
        agp.call(agp.call(scoped, "variant.ScopedArtifacts", "use", task), "variant.ScopedArtifactsOperation",
                "toTransform", agp.constant("artifact.ScopedArtifact$CLASSES", "INSTANCE"), jars, directories, output);
    }
}
