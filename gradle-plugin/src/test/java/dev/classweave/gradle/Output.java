package dev.classweave.gradle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.regex.Pattern;
import org.gradle.testkit.runner.BuildResult;
import org.gradle.testkit.runner.TaskOutcome;

/** What a build or a program printed, with assertions on it. */
record Output(String text, BuildResult result) {
    static Output of(BuildResult result) {
        return new Output(result.getOutput(), result);
    }

    Output has(String... parts) {
        for (String part : parts) assertTrue(text.contains(part), () -> "no \"" + part + "\" in:\n" + end());
        return this;
    }

    Output once(String... parts) {
        return times(1, parts);
    }

    Output lacks(String... parts) {
        return times(0, parts);
    }

    Output times(int expected, String... parts) {
        for (String part : parts) {
            long count = Pattern.compile(part, Pattern.LITERAL).matcher(text).results().count();
            assertEquals(expected, count, () -> "how often \"" + part + "\" is in:\n" + end());
        }
        return this;
    }

    /** A dex file's names are too many to show. */
    private String end() {
        return text.substring(Math.max(0, text.length() - 20_000));
    }

    Output task(String path, TaskOutcome expected) {
        assertNotNull(result.task(path), () -> path + " is not in:\n" + text);
        assertEquals(expected, result.task(path).getOutcome(), () -> path + " in:\n" + text);
        return this;
    }
}
