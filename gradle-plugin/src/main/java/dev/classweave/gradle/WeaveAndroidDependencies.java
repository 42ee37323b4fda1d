package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipFile;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Weaves an Android variant together with its dependencies, and lists the classes that changed in those. */
@DisableCachingByDefault(because = "To weave all dependencies is quicker than to store them")
public abstract class WeaveAndroidDependencies extends WeaveAndroidClasses {
    private static final String DEPENDENCIES = "dependencies";

    /** Paths count, since the index holds them. */
    @InputFiles
    @PathSensitive(PathSensitivity.ABSOLUTE)
    public abstract ConfigurableFileCollection getDependencies();

    /** The dependencies that this build makes. */
    @Internal
    public abstract ConfigurableFileCollection getModules();

    /** A file that a failed verification leaves, to change the key. */
    @InputFiles
    @PathSensitive(PathSensitivity.NONE)
    public abstract ConfigurableFileCollection getSalt();

    @OutputDirectory
    public Provider<Directory> getWovenDependencies() {
        return getDestination().dir(DEPENDENCIES);
    }

    /** A {@link WovenIndex}. */
    @OutputFile
    public abstract RegularFileProperty getIndex();

    /** A {@link SubstitutionKey}. */
    @OutputFile
    public abstract RegularFileProperty getKey();

    @Override
    @TaskAction
    public void weave() throws IOException {
        Map<File, File> wovenJars = new LinkedHashMap<>();
        Weaving.Options options = androidOptions().add("--classes-only");
        JarPlaces.of(getDependencies()).forEach((jar, place) -> {
            options.place(DEPENDENCIES + "/" + place, jar);
            wovenJars.put(jar, getWovenDependencies().get().file(place).getAsFile());
        });
        weave(options);

        List<String> loneClassArguments = loneClassArguments();
        if (stamp(wovenJars, loneClassArguments).isAsRecorded()) return;
        list(wovenJars, loneClassArguments);
        stamp(wovenJars, loneClassArguments).record();
    }

    private List<String> loneClassArguments() {
        return getWeaving()
                .arguments(new Weaving.Options()
                        .addEach("--classpath", directories())
                        .addEach("--classpath", jars())
                        .addEach("--classpath", getDependencies())
                        .addEach("--classpath", getClasspath())
                        .addEach("--boot-classpath", getBootClasspath()));
    }

    /** The listing's own outputs count too, since they may have been deleted. */
    private Stamp stamp(Map<File, File> wovenJars, List<String> arguments) throws IOException {
        List<File> files = new ArrayList<>(wovenJars.keySet());
        files.addAll(wovenJars.values());
        files.addAll(getSalt().plus(getWeaving().getRuleFiles()).getFiles());
        files.addAll(List.of(getIndex().get().getAsFile(), getKey().get().getAsFile()));
        newClassPaths()
                .forEach(path -> files.add(getWovenClasses().file(path).get().getAsFile()));
        return new Stamp(
                new File(getDestination().get().getAsFile(), "listed"),
                files,
                getWeaving().getEngine().get().executable + " " + arguments);
    }

    private void list(Map<File, File> wovenJars, List<String> loneClassArguments) throws IOException {
        WovenIndex index = new WovenIndex(getWeaving(), loneClassArguments);
        SubstitutionKey key = new SubstitutionKey(getWeaving(), getSalt());
        Map<String, byte[]> newClasses = new TreeMap<>();
        Set<File> modules = getModules().getFiles();
        for (Map.Entry<File, File> jar : wovenJars.entrySet()) {
            try (ZipFile original = new ZipFile(jar.getKey());
                    ZipFile woven = new ZipFile(jar.getValue())) {
                List<String> changed = index.add(original, woven, newClasses);
                if (changed.isEmpty()) continue;
                if (modules.contains(jar.getKey())) {
                    key.addModule(original, woven, changed);
                } else {
                    key.addOutsideJar(jar.getValue());
                }
            }
        }
        replaceNewClasses(newClasses);
        index.write(getIndex().get().getAsFile());
        key.write(getKey().get().getAsFile());
    }

    /** A visitor cannot add a class, so those that the rules generate for a dependency join the variant's own. */
    private void replaceNewClasses(Map<String, byte[]> classes) throws IOException {
        Path folder = getWovenClasses().get().getAsFile().toPath();
        for (String path : newClassPaths()) Files.deleteIfExists(folder.resolve(path));
        Files.write(newClassList(), classes.keySet());
        for (Map.Entry<String, byte[]> added : classes.entrySet())
            Files.write(Jars.place(folder, added.getKey()), added.getValue());
    }

    private List<String> newClassPaths() throws IOException {
        return Files.exists(newClassList()) ? Files.readAllLines(newClassList()) : List.of();
    }
}
