package dev.classweave.gradle;

import static org.gradle.testkit.runner.TaskOutcome.FAILED;
import static org.gradle.testkit.runner.TaskOutcome.SUCCESS;
import static org.gradle.testkit.runner.TaskOutcome.UP_TO_DATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Configuration starts the binary only when its last description of the rules may no longer hold. */
class KeptDescriptionTest {
    private static final String ASKS = "classweave describe";
    private static final String RULE = "[[rule]]\nmethod = '**'\nlog = true\n";

    @TempDir
    Path folder;

    private Build build;
    private Path binary;

    @Test
    void binaryIsAskedOnlyAfterAChange() throws IOException {
        writeProject();
        unchangedRulesAreNotAskedAbout();
        editOfAnImportIsSeenThoughItsSizeAndTimeStay();
        changedBinaryIsAsked();
        deletedImportIsReported();
    }

    private void writeProject() throws IOException {
        Path original = Path.of(Build.setting("binary"));
        binary = Files.copy(original, folder.resolve(original.getFileName()), StandardCopyOption.COPY_ATTRIBUTES);
        build = new Build(folder)
                .write("build.gradle", "plugins { id 'java'; " + Build.PLUGIN + " }")
                .append("build.gradle", "classweave.executable = file('" + binary.getFileName() + "')")
                .write("classweave.toml", "import = ['rules/team.toml']")
                .write("rules/team.toml", "import = ['one.toml']")
                .write("rules/one.toml", RULE)
                .write("rules/two.toml", RULE)
                .write("src/main/java/Main.java", "class Main {}");
    }

    private Output weave() {
        return build.succeeds("weaveClasses", "--info");
    }

    private void unchangedRulesAreNotAskedAbout() {
        weave().has(ASKS);
        weave();
        weave().has("Configuration cache entry reused").lacks(ASKS);
        build.succeeds("weaveClasses", "--info", "--no-configuration-cache")
                .task(":weaveClasses", UP_TO_DATE)
                .lacks(ASKS);
    }

    private void editOfAnImportIsSeenThoughItsSizeAndTimeStay() throws IOException {
        Path team = folder.resolve("rules/team.toml");
        FileTime time = Files.getLastModifiedTime(team);
        build.edit("rules/team.toml", "one", "two");
        Files.setLastModifiedTime(team, time);
        weave().has(ASKS);

        // Only a fresh description makes this file an input of the task.
        build.edit("rules/two.toml", "log", "time");
        weave().task(":weaveClasses", SUCCESS);
        weave().lacks(ASKS);
    }

    private void changedBinaryIsAsked() throws IOException {
        Files.setLastModifiedTime(binary, FileTime.fromMillis(Files.getLastModifiedTime(binary).toMillis() + 5000));
        weave().has(ASKS);
    }

    private void deletedImportIsReported() throws IOException {
        Files.delete(folder.resolve("rules/two.toml"));
        build.fails("weaveClasses").task(":weaveClasses", FAILED).has("two.toml");
    }
}
