package dev.classweave.gradle;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResourcesTest {
    private static final String SERVICES = "src/main/resources/META-INF/services/java.lang.Runnable";

    @Test
    void aServiceFileMustNotNameARenamedClass(@TempDir Path folder) throws Exception {
        Build build = new Build(folder)
                .write("build.gradle", "plugins { id 'java'; %s }".formatted(Build.PLUGIN))
                .write("classweave.toml", "[[rule]]\nmethod = 'app.**'\ntime = true\n")
                .write(SERVICES, "app.Job\n")
                .write("src/main/java/app/Job.java", "package app; public class Job implements Runnable { public void run() {} }");
        build.succeeds("classes").lacks("checkWovenResources");

        build.write("classweave.toml", "[[rule]]\nclass = 'app.**'\nrename = 'moved.**'\n");
        build.fails("classes").has("META-INF/services/java.lang.Runnable names app.Job");

        build.write(SERVICES, "# This was app.Job\nmoved.Job\n");
        build.succeeds("classes").has("checkWovenResources");
    }
}
