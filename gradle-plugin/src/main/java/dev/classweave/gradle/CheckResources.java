package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileVisitDetails;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** The plugin does not weave a project's resources, so this fails if one still names a class that the rules took away. */
@DisableCachingByDefault(because = "It writes nothing")
public abstract class CheckResources extends DefaultTask {
    private static final Pattern COMMENT = Pattern.compile("(?m)(?:^|\\s)#.*|<!--(?s:.*?)-->");
    private static final Pattern NAME = Pattern.compile("[\\p{javaJavaIdentifierPart}.]+");
    /** As for the binary, a larger file is taken to be data. */
    private static final long MOST_BYTES = 4 << 20;

    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getCompiledClasses();

    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract DirectoryProperty getWovenClasses();

    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getResources();

    @TaskAction
    public void check() {
        Set<String> gone = goneClasses();
        SortedSet<String> stale = new TreeSet<>();
        getResources().getAsFileTree().matching(files -> files.include("META-INF/**")).visit(resource -> {
            if (resource.isDirectory() || resource.getSize() > MOST_BYTES) return;
            Matcher name = NAME.matcher(resource.getName() + "\n" + COMMENT.matcher(textOf(resource)).replaceAll(" "));
            while (name.find()) {
                if (gone.contains(name.group())) stale.add(resource.getPath() + " names " + name.group());
            }
        });
        if (stale.isEmpty()) return;
        throw new GradleException("The rules rename or remove classes that the project's resources name, and the Gradle"
                + " plugin does not change resources:\n  " + String.join("\n  ", stale)
                + "\nWrite the new names in these files, or leave the classes out of the rule with `except`.");
    }

    private Set<String> goneClasses() {
        File woven = getWovenClasses().get().getAsFile();
        Set<String> gone = new HashSet<>();
        getCompiledClasses().getAsFileTree().matching(files -> files.include("**/*.class")).visit(file -> {
            if (!file.isDirectory() && !new File(woven, file.getPath()).exists()) {
                gone.add(file.getPath().replaceFirst("\\.class$", "").replace('/', '.'));
            }
        });
        return gone;
    }

    private static String textOf(FileVisitDetails resource) {
        try {
            return new String(Files.readAllBytes(resource.getFile().toPath()), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
