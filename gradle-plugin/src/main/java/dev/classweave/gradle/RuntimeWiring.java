package dev.classweave.gradle;

import groovy.util.Node;
import groovy.util.NodeList;
import java.io.File;
import java.util.List;
import java.util.concurrent.Callable;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.java.archives.Attributes;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.Provider;
import org.gradle.api.publish.PublishingExtension;
import org.gradle.api.publish.maven.MavenPublication;
import org.gradle.api.publish.tasks.GenerateModuleMetadata;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.bundling.Jar;

/** Gets the probes' runtime to wherever a JVM project's classes go. */
final class RuntimeWiring {
    static final String CLASSIFIER = "classweave-runtime";

    private final Project project;
    private final Provider<File> runtimeJar;
    private final Provider<Boolean> needed;

    RuntimeWiring(Setup setup, Setup.Rules rules) {
        project = setup.project;
        runtimeJar = setup.runtimeJar;
        needed = rules.facts.map(RuleFacts::needRuntime);
    }

    /** Whatever the rules, since the program's own code may call the runtime. */
    void addAsDependency() {
        project.getDependencies().add(JavaPlugin.IMPLEMENTATION_CONFIGURATION_NAME, project.files(runtimeJar));
        project.getPluginManager().withPlugin("publishing", plugin -> publishWithLibrary());
        project.getPluginManager().withPlugin("maven-publish", plugin -> project.getExtensions()
                .getByType(PublishingExtension.class).getPublications().withType(MavenPublication.class)
                .configureEach(this::nameInPom));
    }

    /** A file dependency is not published, so the runtime becomes a second file of the library itself. */
    private void publishWithLibrary() {
        Configuration elements = project.getConfigurations().getByName(JavaPlugin.RUNTIME_ELEMENTS_CONFIGURATION_NAME);
        Provider<List<File>> files = needed.zip(runtimeJar, (isNeeded, jar) -> isNeeded ? List.of(jar) : List.of());
        elements.getOutgoing().artifacts(files, artifact -> artifact.setClassifier(CLASSIFIER));
    }

    /** Gradle finds that file in the module metadata. Maven needs a dependency on it. */
    private void nameInPom(MavenPublication publication) {
        Provider<Boolean> hasRuntime = project.provider(
                () -> publication.getArtifacts().stream().anyMatch(file -> CLASSIFIER.equals(file.getClassifier())));
        Provider<Boolean> hasMetadata = project.provider(() -> project.getTasks()
                .withType(GenerateModuleMetadata.class).stream().allMatch(Task::getEnabled));
        publication.getPom().withXml(xml -> {
            if (!hasRuntime.get()) return;
            // Gradle ignores a POM's dependency on its own module.
            if (!hasMetadata.get()) {
                throw new GradleException("Gradle builds that use this library would lack classweave's runtime:"
                        + " publish Gradle module metadata too, or leave the probes out with classweave.production.");
            }
            addRuntimeDependency(xml.asNode());
        });
    }

    private static void addRuntimeDependency(Node pom) {
        NodeList existing = (NodeList) pom.get("dependencies");
        Node dependencies = existing.isEmpty() ? pom.appendNode("dependencies") : (Node) existing.get(0);
        Node dependency = dependencies.appendNode("dependency");
        for (String coordinate : List.of("groupId", "artifactId", "version")) {
            dependency.appendNode(coordinate, ((NodeList) pom.get(coordinate)).text());
        }
        dependency.appendNode("classifier", CLASSIFIER);
        dependency.appendNode("scope", "runtime");
    }

    /** Keeps {@code java -jar build/libs/app.jar} working. */
    void placeBesideExecutableJar() {
        TaskProvider<Jar> jar = project.getTasks().named(JavaPlugin.JAR_TASK_NAME, Jar.class);
        TaskProvider<CopyRuntime> copy = project.getTasks().register("copyClassweaveRuntime", CopyRuntime.class, task -> {
            task.getSource().fileProvider(runtimeJar);
            task.getCopy().set(jar.get().getDestinationDirectory().file(Engine.RUNTIME_JAR).get());
        });
        jar.configure(task -> {
            Attributes manifest = task.getManifest().getAttributes();
            if (!manifest.containsKey("Main-Class")) return;
            Object given = manifest.getOrDefault("Class-Path", "");
            Provider<?> before = given instanceof Provider ? (Provider<?>) given : project.provider(() -> given);
            manifest.put("Class-Path", needed.zip(before, RuntimeWiring::classPath));
            task.dependsOn((Callable<?>) () -> needed.get() ? copy : null);
        });
    }

    /** Null leaves the attribute out. */
    private static String classPath(boolean needsRuntime, Object given) {
        String path = given.toString();
        if (needsRuntime && !path.contains(Engine.RUNTIME_JAR)) path = (path + " " + Engine.RUNTIME_JAR).strip();
        return path.isEmpty() ? null : path;
    }
}
