package dev.classweave.gradle;

import java.io.File;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.artifacts.transform.CacheableTransform;
import org.gradle.api.artifacts.transform.InputArtifact;
import org.gradle.api.artifacts.transform.InputArtifactDependencies;
import org.gradle.api.artifacts.transform.TransformAction;
import org.gradle.api.artifacts.transform.TransformOutputs;
import org.gradle.api.artifacts.transform.TransformParameters;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.FileSystemLocation;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.CompileClasspath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.process.ExecOperations;

/** Turns a dependency's jar into the woven jar and the counts of what matched in it. */
@CacheableTransform
public abstract class WeaveDependency implements TransformAction<WeaveDependency.Parameters> {
    static final String COUNTS = "classweave-counts.json";

    /** How to weave. */
    public interface Parameters extends TransformParameters {
        @Nested
        Weaving getWeaving();

        /** For the compiler: only access changes, and no counts. */
        @Input
        Property<Boolean> getAccessOnly();

        /** Where hooks and replacements are found. */
        @CompileClasspath
        ConfigurableFileCollection getApplication();

        /** A patch is copied, so its code matters and not only its signatures. */
        @Classpath
        ConfigurableFileCollection getPatches();
    }

    @InputArtifact
    @PathSensitive(PathSensitivity.NAME_ONLY)
    public abstract Provider<FileSystemLocation> getJar();

    @InputArtifactDependencies
    @CompileClasspath
    public abstract FileCollection getDependencies();

    @Inject
    protected abstract ExecOperations getExec();

    @Override
    public void transform(TransformOutputs outputs) {
        File jar = getJar().get().getAsFile();
        if (jar.getName().equals(Engine.RUNTIME_JAR)) outputs.file(getJar());
        if (jar.getName().equals(Engine.RUNTIME_JAR) || !jar.exists()) return;

        Weaving.Options options = new Weaving.Options().add("--no-cache")
                .addEach("--classpath", getParameters().getApplication())
                .addEach("--classpath", getDependencies());
        File woven = outputs.file(jar.getName());
        options.add(getParameters().getAccessOnly().get() ? "--access-only" : "--partial=" + outputs.file(COUNTS));
        getParameters().getWeaving().run(getExec(), List.of(jar), woven, options);
    }
}
