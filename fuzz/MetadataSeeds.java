import java.io.IOException;
import java.lang.classfile.AnnotationValue;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.Utf8Entry;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the first inputs of the target {@code metadata}. The arguments are a folder for them, then class files. */
public class MetadataSeeds {
    public static void main(String[] arguments) throws IOException {
        for (int number = 1; number < arguments.length; number++) {
            ClassModel model = ClassFile.of().parse(Path.of(arguments[number]));
            Utf8Entry metadata = metadataOf(model);
            if (metadata == null) continue;
            String seed = model.thisClass().asInternalName() + " " + metadata.index() + "\n" + metadata.stringValue();
            Files.writeString(Path.of(arguments[0], "class" + number), seed, StandardCharsets.ISO_8859_1);
        }
    }

    /** Kotlin keeps it in the element {@code d1} of an annotation, and Scala in {@code bytes}. */
    private static Utf8Entry metadataOf(ClassModel model) {
        for (var attribute : model.findAttributes(Attributes.runtimeVisibleAnnotations())) {
            for (var annotation : attribute.annotations()) {
                for (var element : annotation.elements()) {
                    if (!element.name().equalsString("d1") && !element.name().equalsString("bytes")) continue;
                    AnnotationValue value = element.value();
                    if (value instanceof AnnotationValue.OfArray array) value = array.values().getFirst();
                    return ((AnnotationValue.OfString) value).constant();
                }
            }
        }
        return null;
    }
}
