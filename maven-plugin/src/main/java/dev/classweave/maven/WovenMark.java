package dev.classweave.maven;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The attributes that weaving leaves in a class, and that no compiler writes. */
final class WovenMark {
    /** A constant of the kind Utf8 (JVMS 4.4.7) that names one. A program's own message would have a space next. */
    private static final Pattern NAME = Pattern.compile("(?s)\\x01..classweave:[a-z]");

    private WovenMark() {}

    static boolean isOn(Path file) throws IOException {
        if (!file.toString().endsWith(".class")) return false;
        return NAME.matcher(new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1))
                .find();
    }
}
