package dev.classweave.maven;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever was woven before, the next weaving starts from what the compilers made. */
class OutputFolderTest {
    @TempDir
    Path target;

    private OutputFolder folder;
    private long clock;

    @BeforeEach
    void compileAndWeave() throws IOException {
        folder = new OutputFolder(target.resolve("classes"), target.resolve("classweave"));
        for (String name : new String[] {"A.class", "A$1.class", "gone/B.class", "notes.txt"}) compile(name, "plain");
        folder.collect();
        Path woven = Files.writeString(target.resolve("woven"), "woven");
        folder.install(Map.of("A.class", woven, "moved/B.class", woven));
        assertEquals("{A.class=woven, moved/B.class=woven}", contents(target.resolve("classes")));
    }

    @Test
    void whatRulesChangedRemovedAndAddedIsTakenBack() throws IOException {
        folder.restore();
        assertEquals("{A$1.class=plain, A.class=plain, gone/B.class=plain}", contents(target.resolve("classes")));
        assertEquals("plain", Files.readString(target.resolve("classes/notes.txt")));
    }

    @Test
    void aRemovedClassThatACompilerDoesNotMakeAgainHasLostItsSource() throws IOException {
        compile("A.class", "edited");
        assertEquals("{A.class=edited}", collected());
    }

    @Test
    void aRemovedNestedClassStaysWhileItsOuterClassDoes() throws IOException {
        compile("gone/B.class", "edited");
        assertEquals("{A$1.class=plain, A.class=plain, gone/B.class=edited}", collected());
    }

    @Test
    void aCompilerMayWriteJustWhatARuleDid() throws IOException {
        compile("A.class", "woven");
        assertEquals("{A.class=woven}", collected());
    }

    @Test
    void aWovenClassIsKnownWhenAnotherPluginHasTouchedOrChangedIt() throws IOException {
        String marked = "\1\0\17classweave:time";
        folder.install(Map.of("A.class", Files.writeString(target.resolve("woven"), marked)));
        compile("A.class", marked);
        assertEquals("{A$1.class=plain, A.class=plain, gone/B.class=plain}", collected());
        compile("A.class", marked + " and enhanced");
        assertTrue(assertThrows(IOException.class, folder::collect).getMessage().contains("mvn clean"));
    }

    @Test
    void aBuildFolderMayLoseItsTimes() throws IOException {
        try (Stream<Path> walk = Files.walk(target)) {
            for (Path file : walk.toList()) Files.setLastModifiedTime(file, FileTime.fromMillis(++clock));
        }
        assertEquals("{A$1.class=plain, A.class=plain, gone/B.class=plain}", collected());
    }

    private void compile(String name, String content) throws IOException {
        Path file = target.resolve("classes").resolve(name);
        Files.createDirectories(file.getParent());
        Files.setLastModifiedTime(Files.writeString(file, content), FileTime.fromMillis(++clock));
    }

    private String collected() throws IOException {
        folder.collect();
        return contents(folder.compiled());
    }

    private static String contents(Path root) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        for (var file : OutputFolder.files(root).entrySet()) {
            if (file.getKey().endsWith(".class")) contents.put(file.getKey(), Files.readString(file.getValue()));
        }
        return contents.toString();
    }
}
