import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import org.codehaus.mojo.animal_sniffer.SignatureChecker;
import org.codehaus.mojo.animal_sniffer.logging.PrintWriterLogger;

/** Usage: ApiCheck SIGNATURE CLASSES. Fails if the classes use what an Animal Sniffer signature lacks. */
public final class ApiCheck {
    private ApiCheck() {}

    public static void main(String[] args) throws IOException {
        try (InputStream signature = new FileInputStream(args[0])) {
            Set<String> notPlatform = Set.of("dev.classweave.runtime.*", "kotlin.*");
            SignatureChecker checker = new SignatureChecker(signature, notPlatform, new PrintWriterLogger(System.err));
            checker.setSourcePath(List.of());
            checker.process(new File(args[1]));
            System.exit(checker.isSignatureBroken() ? 1 : 0);
        }
    }
}
