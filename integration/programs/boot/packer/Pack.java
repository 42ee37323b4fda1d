import java.io.File;
import java.io.IOException;
import org.springframework.boot.loader.tools.DefaultLaunchScript;
import org.springframework.boot.loader.tools.Library;
import org.springframework.boot.loader.tools.LibraryScope;
import org.springframework.boot.loader.tools.Repackager;

/** Turns a jar and its libraries into an executable jar, with the code that Spring Boot's build plugins use. */
public final class Pack {
    private Pack() {}

    public static void main(String[] jars) throws IOException {
        Repackager repackager = new Repackager(new File(jars[0]));
        repackager.setBackupSource(false);
        repackager.repackage(
                new File(jars[0]),
                callback -> {
                    for (int i = 1; i < jars.length; i++) {
                        callback.library(new Library(new File(jars[i]), LibraryScope.COMPILE));
                    }
                },
                new DefaultLaunchScript(null, null));
    }
}
