package dev.classweave.gradle;

import groovy.json.JsonOutput;
import groovy.json.JsonSlurper;
import groovy.util.Node;
import groovy.util.NodeList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.gradle.api.Action;
import org.gradle.api.DomainObjectSet;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;
import org.gradle.api.publish.Publication;
import org.gradle.api.publish.PublicationArtifact;
import org.gradle.api.publish.PublicationContainer;
import org.gradle.api.publish.PublishingExtension;
import org.gradle.api.publish.internal.PublicationInternal;
import org.gradle.api.publish.ivy.IvyPublication;
import org.gradle.api.publish.ivy.tasks.PublishToIvyRepository;
import org.gradle.api.publish.maven.MavenPublication;
import org.gradle.api.publish.maven.tasks.AbstractPublishToMaven;
import org.gradle.api.publish.tasks.GenerateModuleMetadata;
import org.gradle.plugins.signing.SigningExtension;

/**
 * Publishes the runtime beside each library whose classes call it, and makes the library depend on it.
 *
 * <p>All libraries give it the same coordinates, so a consumer gets one copy. That dependency must not be seen by this
 * build, which has no repository for it, so it is written straight into the published metadata.
 */
final class RuntimePublishing {
    private static final String PUBLICATION = "classweaveRuntime";

    private final Setup setup;
    private final Project project;
    private final PublicationContainer publications;

    RuntimePublishing(Setup setup) {
        this.setup = setup;
        project = setup.project;
        publications =
                project.getExtensions().getByType(PublishingExtension.class).getPublications();
    }

    void applyToMaven() {
        Function<MavenPublication, FileCollection> files = library -> files(library::getArtifacts);
        FileCollection all = filesOfAll(MavenPublication.class, files);
        register(PUBLICATION, MavenPublication.class, runtime -> {
            runtime.setGroupId(RuntimeWiring.GROUP);
            runtime.setArtifactId(RuntimeWiring.MODULE);
            runtime.setVersion(EngineSource.version());
            runtime.setArtifacts(List.of(copy(PUBLICATION)));
        });
        publications
                .withType(MavenPublication.class)
                .matching(RuntimePublishing::isLibrary)
                .configureEach(library -> {
                    FileCollection own = files.apply(library);
                    library.getPom().withXml(xml -> {
                        if (RuntimeUse.isNeededBy(own)) addToPom(xml.asNode());
                    });
                    afterArtifacts("generatePomFileFor" + capitalized(library.getName()) + "Publication", own);
                    addToModuleMetadata(library, own);
                });
        publishAlong(AbstractPublishToMaven.class, PUBLICATION, all);
    }

    void applyToIvy() {
        String name = PUBLICATION + "Ivy";
        Function<IvyPublication, FileCollection> files = library -> files(library::getArtifacts);
        FileCollection all = filesOfAll(IvyPublication.class, files);
        register(name, IvyPublication.class, runtime -> {
            runtime.setOrganisation(RuntimeWiring.GROUP);
            runtime.setModule(RuntimeWiring.MODULE);
            runtime.setRevision(EngineSource.version());
            runtime.getConfigurations().maybeCreate("default");
            runtime.setArtifacts(List.of(copy(name)));
        });
        publications
                .withType(IvyPublication.class)
                .matching(RuntimePublishing::isLibrary)
                .configureEach(library -> {
                    FileCollection own = files.apply(library);
                    library.getDescriptor().withXml(xml -> {
                        if (!RuntimeUse.isNeededBy(own)) return;
                        dependencies(xml.asNode())
                                .appendNode(
                                        "dependency",
                                        Map.of(
                                                "org",
                                                RuntimeWiring.GROUP,
                                                "name",
                                                RuntimeWiring.MODULE,
                                                "rev",
                                                EngineSource.version(),
                                                "conf",
                                                "runtime->default"));
                    });
                    afterArtifacts("generateDescriptorFileFor" + capitalized(library.getName()) + "Publication", own);
                    addToModuleMetadata(library, own);
                });
        publishAlong(PublishToIvyRepository.class, name, all);
    }

    /** {@code fill} runs after the build script, which may give every publication its own coordinates and files. */
    private <P extends Publication> void register(String name, Class<P> type, Action<P> fill) {
        P runtime = publications.create(name, type);
        // Or a project that depends on this one could not tell which coordinates to publish. No public API does this.
        ((PublicationInternal<?>) runtime).setAlias(true);
        project.afterEvaluate(evaluated -> project.afterEvaluate(last -> {
            fill.execute(runtime);
            project.getPluginManager().withPlugin("signing", plugin -> signLikeTheLibrary(runtime));
        }));
    }

    private void signLikeTheLibrary(Publication runtime) {
        Set<String> tasks = project.getTasks().getNames();
        Predicate<Publication> isSigned = it -> tasks.contains("sign" + capitalized(it.getName()) + "Publication");
        if (!isSigned.test(runtime) && publications.stream().anyMatch(isSigned)) {
            project.getExtensions().getByType(SigningExtension.class).sign(runtime);
        }
    }

    /** In this project's build folder, since a signature is written beside the file. */
    private Provider<RegularFile> copy(String publication) {
        return project.getTasks()
                .register("copy" + capitalized(publication) + "ForPublishing", CopyRuntime.class, task -> {
                    task.getSource().fileProvider(setup.runtimeJar);
                    task.getCopy()
                            .set(project.getLayout()
                                    .getBuildDirectory()
                                    .file("publications/" + publication + "/" + Engine.RUNTIME_JAR));
                })
                .flatMap(CopyRuntime::getCopy);
    }

    private static boolean isLibrary(Publication publication) {
        return !publication.getName().startsWith(PUBLICATION);
    }

    /** To ask a publication for its artifacts fixes them, so that waits until they are needed. */
    private FileCollection files(Supplier<DomainObjectSet<? extends PublicationArtifact>> artifacts) {
        Callable<?> files =
                () -> artifacts.get().stream().map(PublicationArtifact::getFile).collect(Collectors.toList());
        return project.files(files).builtBy((Callable<?>) () -> List.copyOf(artifacts.get()));
    }

    private <P extends Publication> FileCollection filesOfAll(Class<P> type, Function<P, FileCollection> files) {
        return project.files((Callable<?>) () -> publications.withType(type).stream()
                .filter(RuntimePublishing::isLibrary)
                .map(files)
                .collect(Collectors.toList()));
    }

    private void afterArtifacts(String taskName, FileCollection artifacts) {
        project.getTasks().named(taskName::equals).configureEach(task -> task.getInputs()
                .files(artifacts));
    }

    /** Each task that publishes a library first runs the one that publishes the runtime to the same repository. */
    private void publishAlong(Class<? extends Task> type, String name, FileCollection all) {
        String prefix = "publish" + capitalized(name);
        project.getTasks().withType(type).configureEach(task -> {
            int destination = task.getName().lastIndexOf("PublicationTo");
            if (task.getName().startsWith(prefix + "PublicationTo")) {
                task.dependsOn(all);
                task.onlyIf("a published library calls the runtime", always -> RuntimeUse.isNeededBy(all));
            } else if (destination >= 0) {
                task.dependsOn(prefix + task.getName().substring(destination));
            }
        });
    }

    private static void addToPom(Node pom) {
        Node dependency = dependencies(pom).appendNode("dependency");
        dependency.appendNode("groupId", RuntimeWiring.GROUP);
        dependency.appendNode("artifactId", RuntimeWiring.MODULE);
        dependency.appendNode("version", EngineSource.version());
        dependency.appendNode("scope", "runtime");
    }

    private static Node dependencies(Node root) {
        NodeList existing = (NodeList) root.get("dependencies");
        return existing.isEmpty() ? root.appendNode("dependencies") : (Node) existing.get(0);
    }

    private void addToModuleMetadata(Publication library, FileCollection artifacts) {
        String name = "generateMetadataFileFor" + capitalized(library.getName()) + "Publication";
        project.getTasks()
                .withType(GenerateModuleMetadata.class)
                .named(name::equals)
                .configureEach(task -> {
                    task.getInputs().property("classweaveRuntime", EngineSource.version());
                    task.doLast(written -> {
                        if (!RuntimeUse.isNeededBy(artifacts)) return;
                        addToModuleMetadata(((GenerateModuleMetadata) written)
                                .getOutputFile()
                                .get()
                                .getAsFile()
                                .toPath());
                    });
                });
    }

    @SuppressWarnings("unchecked")
    private static void addToModuleMetadata(Path file) {
        Map<String, Object> module = (Map<String, Object>) new JsonSlurper().parse(file.toFile(), "UTF-8");
        for (Map<String, Object> variant : (List<Map<String, Object>>) module.get("variants")) {
            Map<String, Object> attributes = (Map<String, Object>) variant.getOrDefault("attributes", Map.of());
            boolean isRuntime = "java-runtime".equals(attributes.get("org.gradle.usage"))
                    && !"documentation".equals(attributes.get("org.gradle.category"));
            if (!isRuntime || variant.containsKey("available-at")) continue;
            List<Object> dependencies =
                    (List<Object>) variant.computeIfAbsent("dependencies", key -> new ArrayList<>());
            dependencies.add(new TreeMap<>(Map.of(
                    "group",
                    RuntimeWiring.GROUP,
                    "module",
                    RuntimeWiring.MODULE,
                    "version",
                    Map.of("requires", EngineSource.version()))));
        }
        try {
            Files.writeString(file, JsonOutput.prettyPrint(JsonOutput.toJson(module)));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String capitalized(String name) {
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }
}
