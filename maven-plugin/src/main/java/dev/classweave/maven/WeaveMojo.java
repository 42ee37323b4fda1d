package dev.classweave.maven;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Instruments the project's classes in place, so that every later step of the build uses the instrumented ones. */
@Mojo(
        name = "weave",
        defaultPhase = LifecyclePhase.PROCESS_CLASSES,
        requiresDependencyResolution = ResolutionScope.COMPILE,
        threadSafe = true)
public final class WeaveMojo extends ClassweaveMojo {
    @Override
    void execute(OutputFolder classes) throws IOException, MojoFailureException {
        refuseOtherSettings();
        Path woven = work().resolve("woven");
        String runtime = EmbeddedRuntime.isDependencyOf(project()) ? "none" : "embed";
        run("run", classes, "--runtime=" + runtime, "--output=" + woven);
        Map<String, Path> files = OutputFolder.files(woven);
        EmbeddedRuntime.refuseSecondModule(files, project());
        EmbeddedRuntime.hideFromCoverage(files, work().resolve("runtime"));
        classes.install(files);
    }

    @Override
    void skip(OutputFolder classes) throws IOException, MojoFailureException {
        refuseOtherSettings();
        classes.restore();
    }

    /** Each execution starts from what the compilers made, and so would undo the one before. */
    @SuppressWarnings("unchecked")
    private void refuseOtherSettings() throws MojoFailureException {
        Object earlier = getPluginContext().put("woven with", settings());
        if (earlier != null && !earlier.equals("skip") && !earlier.equals(settings())) {
            throw new MojoFailureException("Another execution of classweave has already instrumented this project with"
                    + " different settings, and this one would undo that. List all rule files in the <rules> of one"
                    + " execution.");
        }
    }
}
