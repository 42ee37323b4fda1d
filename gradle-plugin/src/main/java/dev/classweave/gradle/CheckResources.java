package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ArchiveOperations;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.FileTree;
import org.gradle.api.file.FileTreeElement;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.model.ObjectFactory;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.util.PatternSet;
import org.gradle.work.DisableCachingByDefault;

/** The plugin edits no resource, so this fails if one depends on the old name of a class that the rules took away. */
@DisableCachingByDefault(because = "It is quicker than a cache")
public abstract class CheckResources extends DefaultTask {
    /** As for the binary, a larger file is taken to be data. */
    private static final long MOST_BYTES = 4 << 20;

    private static final int MOST_SHOWN = 50;
    /** What a jar holds besides resources. Android leaves these out of an app. */
    private static final List<String> NOT_RESOURCES = List.of(
            "**/*.class", "**/package.html", "**/overview.html", "**/*.kotlin_metadata", "META-INF/MANIFEST.MF",
            "META-INF/maven/**", "META-INF/proguard/**", "META-INF/com.android.tools/**", "META-INF/native-image/**");

    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getCompiledClasses();

    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getWovenClasses();

    /** The folders whose resources {@link MovingResources} lets follow their packages. */
    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getMovingResources();

    /** The folders and jars whose resources stay where they are. */
    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getFixedResources();

    /** Files that are not on the class path, such as Android's layouts. */
    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getOtherFiles();

    /** The rules for R8, which runs after the weaving. */
    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getKeepRules();

    /** What an Android resource leaves out of a name that begins with a dot. */
    @Input
    @Optional
    public abstract Property<String> getNamespace();

    /** If not, the rules only remove classes, and no class comes to look for its resources elsewhere. */
    @Input
    public abstract Property<Boolean> getMayRename();

    @Input
    public abstract ListProperty<String> getUnchecked();

    /** The classes that are gone, one on each line, for {@link CheckEntryPoints}. */
    @OutputFile
    public abstract RegularFileProperty getGoneList();

    @Inject
    protected abstract ArchiveOperations getArchives();

    @Inject
    protected abstract ObjectFactory getObjects();

    final void useRules(Setup setup, Setup.Rules rules) {
        setDescription("Checks that no resource depends on a class that the rules rename or remove.");
        getMayRename().set(rules.facts.map(RuleFacts::mayRename));
        getUnchecked().set(setup.extension.getUncheckedResources());
        getGoneList().set(setup.project.getLayout().getBuildDirectory().file("classweave/" + getName()));
    }

    @TaskAction
    public void check() throws IOException {
        ClassChanges changes = new ClassChanges(getCompiledClasses(), getWovenClasses());
        if (!changes.gone.isEmpty()) {
            String problems = section(staleNames(changes),
                            "The rules rename or remove classes that are named here, and the plugin does not edit these names:",
                            "Write the new names, or delete those of removed classes.")
                    + section(strandedResources(changes),
                            "The rules rename classes that may look for these resources by their own package or name, and"
                                    + " the plugin cannot move these resources:",
                            "Such a resource is still found by its absolute path, or by a constant name that the class itself"
                                    + " gives to Class.getResource.");
            if (!problems.isEmpty()) {
                throw new GradleException(problems + "You can also leave the classes out of the rule with `except`. If a"
                        + " file is right as it is, list it as unchecked by adding its path to classweave.uncheckedResources.");
            }
        }
        Files.write(getGoneList().get().getAsFile().toPath(), changes.gone);
    }

    private SortedSet<String> staleNames(ClassChanges changes) {
        SortedSet<String> stale = new TreeSet<>();
        String namespace = getNamespace().getOrElse("");
        FileCollection files = getMovingResources().plus(getFixedResources()).plus(getOtherFiles());
        visit(files, new PatternSet().exclude("**/*.class"), (root, file) -> {
            if (file.getSize() > MOST_BYTES) return;
            for (String word : ResourceWords.of(file.getPath(), read(file))) {
                String name = word.startsWith(".") ? namespace + word : word;
                if (changes.gone.contains(name)) stale.add(file.getPath() + " names " + name + where(root));
            }
        });
        // To keep a class that was removed does no harm.
        if (!getMayRename().get()) return stale;
        visit(getKeepRules(), new PatternSet(), (root, file) -> {
            for (String word : ResourceWords.ofKeepRules(read(file))) {
                boolean isPattern = word.endsWith("*");
                if (isPattern ? changes.escape(word.replace("*", "")) : changes.gone.contains(word)) {
                    stale.add(file.getPath() + " names " + word + where(root));
                }
            }
        });
        return stale;
    }

    private SortedSet<String> strandedResources(ClassChanges changes) {
        SortedSet<String> stranded = new TreeSet<>();
        if (!getMayRename().get()) return stranded;
        BiConsumer<File, FileTreeElement> judge = (root, file) -> {
            if (changes.mayStrand(file.getPath())) stranded.add(file.getPath() + where(root));
        };
        visit(getFixedResources(), new PatternSet(), judge);
        visit(getMovingResources(), new PatternSet().include(MovingResources.LEFT_ALONE), judge);
        return stranded;
    }

    private void visit(FileCollection roots, PatternSet wanted, BiConsumer<File, FileTreeElement> visitor) {
        for (File root : roots) {
            treeOf(root).matching(wanted).matching(files -> files.exclude(getUnchecked().get())).visit(file -> {
                if (!file.isDirectory()) visitor.accept(root, file);
            });
        }
    }

    private FileTree treeOf(File root) {
        if (root.isFile() && Jars.isArchive(root.getName())) {
            return getArchives().zipTree(root).matching(files -> files.exclude(NOT_RESOURCES));
        }
        return getObjects().fileCollection().from(root).getAsFileTree();
    }

    private static byte[] read(FileTreeElement file) {
        try (InputStream in = file.open()) {
            return in.readAllBytes();
        } catch (IOException failure) {
            throw new UncheckedIOException("classweave could not read " + file + ".", failure);
        }
    }

    private static String where(File root) {
        return " (in " + root + ")";
    }

    private static String section(SortedSet<String> lines, String heading, String advice) {
        if (lines.isEmpty()) return "";
        String shown = lines.stream().limit(MOST_SHOWN).map(line -> "\n  " + line).collect(Collectors.joining());
        String more = lines.size() > MOST_SHOWN ? "\n  and " + (lines.size() - MOST_SHOWN) + " more" : "";
        return heading + shown + more + "\n" + advice + "\n";
    }
}
