package dev.classweave.gradle;

import org.gradle.api.artifacts.transform.InputArtifact;
import org.gradle.api.artifacts.transform.TransformAction;
import org.gradle.api.artifacts.transform.TransformOutputs;
import org.gradle.api.artifacts.transform.TransformParameters;
import org.gradle.api.file.FileSystemLocation;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.work.DisableCachingByDefault;

/** Keeps either the jars or the counts that {@link WeaveDependency} made. */
@DisableCachingByDefault(because = "It writes nothing")
public abstract class Pick implements TransformAction<Pick.Parameters> {
    /** Which to keep. */
    public interface Parameters extends TransformParameters {
        @Input
        Property<Boolean> getCounts();
    }

    @InputArtifact
    @PathSensitive(PathSensitivity.NAME_ONLY)
    public abstract Provider<FileSystemLocation> getFile();

    @Override
    public void transform(TransformOutputs outputs) {
        boolean isCounts = getFile().get().getAsFile().getName().equals(WeaveDependency.COUNTS);
        if (isCounts == getParameters().getCounts().get()) outputs.file(getFile());
    }
}
