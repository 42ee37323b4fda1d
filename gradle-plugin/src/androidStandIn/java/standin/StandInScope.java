package standin;

import static java.util.stream.Collectors.toList;

import com.android.build.api.variant.ScopedArtifacts;
import com.android.build.api.variant.ScopedArtifactsOperation;
import java.io.File;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;

/** The classes of one scope. A transforming task is given its inputs and its output, and its jar replaces them all. */
final class StandInScope implements ScopedArtifacts {
    private final Project project;
    private final String folder;
    private UnaryOperator<FileCollection> transform = UnaryOperator.identity();

    StandInScope(Project project, String folder) {
        this.project = project;
        this.folder = folder;
    }

    static boolean isJar(File file) {
        return file.getName().endsWith(".jar");
    }

    FileCollection transform(FileCollection classes) {
        return transform.apply(classes);
    }

    @Override
    public <T extends Task> ScopedArtifactsOperation<T> use(TaskProvider<T> provider) {
        Directory root = project.getLayout().getProjectDirectory();
        Provider<RegularFile> jar = project.getLayout().getBuildDirectory().file(folder + "/classes.jar");
        return (type, jars, directories, output) -> transform = classes -> {
            provider.configure(task -> {
                jars.invoke(task).set(locations(classes, true, root::file));
                directories.invoke(task).set(locations(classes, false, root::dir));
                output.invoke(task).set(jar);
            });
            return project.files(jar).builtBy(provider);
        };
    }

    private static <L> Provider<List<L>> locations(FileCollection classes, boolean jars, Function<String, L> locate) {
        return classes.filter(file -> isJar(file) == jars).getElements()
                .map(files -> files.stream().map(file -> locate.apply(file.getAsFile().getPath())).collect(toList()));
    }
}
