package dev.classweave.maven;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Weaves the project's classes where they lie, so that every later step of the build takes the woven ones. */
@Mojo(
        name = "weave",
        defaultPhase = LifecyclePhase.PROCESS_CLASSES,
        requiresDependencyResolution = ResolutionScope.COMPILE,
        threadSafe = true)
public final class WeaveMojo extends ClassweaveMojo {
    @Override
    void execute(OutputFolder classes) throws IOException, MojoFailureException {
        Path woven = work().resolve("woven");
        String runtime = EmbeddedRuntime.isDependencyOf(project()) ? "none" : "embed";
        run("run", classes, "--runtime=" + runtime, "--output=" + woven);
        Map<String, Path> files = OutputFolder.files(woven);
        EmbeddedRuntime.refuseSecondModule(files, project());
        EmbeddedRuntime.hideFromCoverage(files, work().resolve("runtime"));
        classes.install(files);
    }

    @Override
    void skip(OutputFolder classes) throws IOException {
        classes.restore();
    }
}
