package dev.classweave.gradle;

import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.CompileClasspath;
import org.gradle.api.tasks.LocalState;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.OutputFile;
import org.gradle.process.ExecOperations;
import org.gradle.work.DisableCachingByDefault;
import org.gradle.work.Incremental;

/** What the JVM and Android tasks share. */
@DisableCachingByDefault(because = "Its subclasses are cacheable")
public abstract class WeaveTask extends DefaultTask {
    @Nested
    public abstract Weaving getWeaving();

    /** Classes to consult and not to change. */
    @Incremental
    @CompileClasspath
    public abstract ConfigurableFileCollection getClasspath();

    /** A patch is copied, so its code matters and not only its signatures. */
    @Classpath
    public abstract ConfigurableFileCollection getPatches();

    /** The binary's own cache, by which it weaves only the classes that changed. */
    @LocalState
    public abstract DirectoryProperty getCacheDirectory();

    /** What matched, changed and was skipped, as JSON. */
    @OutputFile
    public abstract RegularFileProperty getReport();

    @Inject
    protected abstract ExecOperations getExec();

    final void useRules(Setup.Rules rules) {
        DirectoryProperty build = getProject().getLayout().getBuildDirectory();
        setGroup("build");
        rules.configure(getWeaving());
        getPatches().from(rules.patchesIn(getClasspath()));
        getCacheDirectory().convention(build.dir("classweave/cache/" + getName()));
        getReport().convention(build.file("reports/classweave/" + getName() + ".json"));
    }

    final Weaving.Options sharedOptions() {
        return new Weaving.Options()
                .add("--cache-dir=" + getCacheDirectory().get())
                .add("--report=" + getReport().get())
                .addEach("--classpath", getClasspath());
    }
}
