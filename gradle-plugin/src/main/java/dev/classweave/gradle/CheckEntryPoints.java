package dev.classweave.gradle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Task;
import org.gradle.api.file.FileCollection;
import org.gradle.api.tasks.JavaExec;
import org.gradle.jvm.application.tasks.CreateStartScripts;
import org.gradle.jvm.tasks.Jar;

/**
 * Fails a task that would start the program from a class that is gone. It is an action of that task, because the name
 * may be computed from the woven classes, and so is not known any earlier.
 */
final class CheckEntryPoints implements Action<Task> {
    private static final List<String> ATTRIBUTES =
            List.of("Main-Class", "Start-Class", "Premain-Class", "Agent-Class", "Launcher-Agent-Class");

    /** The output of {@link CheckResources}, or nothing if no rule may drop a class. */
    private final FileCollection goneLists;

    CheckEntryPoints(FileCollection goneLists) {
        this.goneLists = goneLists;
    }

    @Override
    public void execute(Task task) {
        try {
            List<String> gone = new ArrayList<>();
            for (File list : goneLists) {
                if (list.isFile()) gone.addAll(Files.readAllLines(list.toPath()));
            }
            if (gone.isEmpty()) return;
            if (task instanceof Jar) {
                checkManifest(((Jar) task).getArchiveFile().get().getAsFile(), gone);
            } else {
                String name = mainClassOf(task);
                if (gone.contains(name)) throw refusal("The mainClass of " + task.getPath(), name);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException("classweave could not check the main class of " + task.getPath() + ".", failure);
        }
    }

    private static String mainClassOf(Task task) {
        if (task instanceof JavaExec) return ((JavaExec) task).getMainClass().getOrElse("");
        return ((CreateStartScripts) task).getMainClass().getOrElse("");
    }

    private static void checkManifest(File jar, List<String> gone) throws IOException {
        Manifest manifest;
        try (JarFile file = new JarFile(jar, false)) {
            manifest = file.getManifest();
        }
        if (manifest == null) return;
        for (String attribute : ATTRIBUTES) {
            String name = manifest.getMainAttributes().getValue(attribute);
            if (!gone.contains(name)) continue;
            Files.delete(jar.toPath());
            throw refusal("The " + attribute + " in the manifest of " + jar.getName(), name);
        }
    }

    private static GradleException refusal(String setting, String name) {
        return new GradleException(setting + " names " + name + ", which the rules rename or remove. Write the new name"
                + " in the build script, or leave the class out of the rule with `except`.");
    }
}
