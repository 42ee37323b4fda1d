package dev.classweave.gradle;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.logging.LogLevel;
import org.gradle.api.logging.Logging;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.process.ExecOperations;
import org.gradle.work.NormalizeLineEndings;

/** What every task and transform gives {@code classweave run}. No input depends on a path or on the platform. */
public abstract class Weaving {
    @Internal
    public abstract Property<Engine> getEngine();

    @Input
    public abstract Property<String> getEngineVersion();

    @Internal
    public abstract DirectoryProperty getProjectDirectory();

    /** The options that choose the rules, with paths relative to the project. */
    @Input
    public abstract ListProperty<String> getRuleOptions();

    /** Whether other projects use the same rules. */
    @Input
    public abstract Property<Boolean> getSharedRules();

    /** The rule files and all that they import. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    @NormalizeLineEndings
    public abstract ConfigurableFileCollection getRuleFiles();

    /** Absent on Android. */
    @Internal
    public abstract DirectoryProperty getJdk();

    @Input
    @Optional
    public abstract Property<Integer> getJdkVersion();

    /** The runtime is never embedded: it is a dependency of its own, so that an application has one copy. */
    final List<String> arguments(Options options) {
        List<String> arguments = new ArrayList<>(List.of("run", "--runtime=none"));
        arguments.addAll(getRuleOptions().get());
        if (getSharedRules().get()) arguments.add("--shared-rules");
        if (getJdk().isPresent()) arguments.add("--jdk=" + getJdk().get());
        arguments.addAll(options.words);
        options.placed.forEach((input, place) -> arguments.add("--place=" + place + "=" + portable(input)));
        return arguments;
    }

    /** The report names inputs as they are given, and is shared between checkouts. */
    final String portable(File input) {
        Path project = getProjectDirectory().get().getAsFile().toPath();
        return input.toPath().startsWith(project) ? "./" + project.relativize(input.toPath()) : input.getPath();
    }

    final void run(ExecOperations exec, Iterable<File> inputs, File output, Options options) {
        List<String> arguments = arguments(options);
        arguments.add("--output=" + output);
        start(exec, arguments, inputs);
    }

    /** Prints only errors, since the runs that write have given the warnings. */
    final void check(ExecOperations exec, Iterable<File> inputs, Options options) {
        List<String> arguments = arguments(options.add("--no-output").add("--quiet"));
        arguments.set(0, "check");
        start(exec, arguments, inputs);
    }

    private void start(ExecOperations exec, List<String> arguments, Iterable<File> inputs) {
        for (File input : inputs) {
            if (input.exists()) arguments.add(portable(input));
        }
        File project = getProjectDirectory().get().getAsFile();
        String printed = Engine.run(exec, getEngine().get().executable, project, arguments);
        boolean warns = printed.lines().anyMatch(line -> line.startsWith("warning"));
        Logging.getLogger(Weaving.class).log(warns ? LogLevel.WARN : LogLevel.INFO, "{}", printed);
    }

    /** The options that differ between callers. */
    static final class Options {
        private final List<String> words = new ArrayList<>();
        private final Map<File, String> placed = new LinkedHashMap<>();

        Options add(String option) {
            words.add(option);
            return this;
        }

        /** Adds an input whose result goes to this path within the output. */
        void place(String place, File input) {
            if (input.exists()) placed.put(input, place);
        }

        /** Repeats the option for each file. Gradle names the folders of languages that have no sources, too. */
        Options addEach(String option, Iterable<File> files) {
            for (File file : files) {
                if (file.exists()) words.add(option + "=" + file);
            }
            return this;
        }
    }
}
