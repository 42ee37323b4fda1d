package standin;

import com.android.build.api.artifact.Artifacts;
import com.android.build.api.variant.ScopedArtifacts.Scope;
import com.android.build.api.variant.Variant;
import java.util.List;
import kotlin.Pair;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.attributes.Attribute;
import org.gradle.api.attributes.Usage;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.bundling.Jar;
import org.gradle.api.tasks.compile.JavaCompile;

/** One variant's way from sources to a library's classes.jar, or to the classes that an app's dexer is given. */
final class StandInVariant implements Variant {
    private static final Attribute<String> BUILD_TYPE = Attribute.of("standin.buildType", String.class);

    private final Project project;
    private final String buildType;
    private final String suffix;
    private final boolean isApplication;
    private final Configuration compileClasspath;
    private final Configuration runtimeClasspath;
    private final StandInScope projectScope;
    private final StandInScope allScope;

    StandInVariant(Project project, String buildType, boolean isApplication) {
        this.project = project;
        this.buildType = buildType;
        this.isApplication = isApplication;
        suffix = buildType.equals("debug") ? "FreeDebug" : "FreeRelease";
        project.getConfigurations().dependencyScope(getName() + "RuntimeOnly");
        compileClasspath = configuration("CompileClasspath", "compileOnly", false);
        runtimeClasspath = configuration("RuntimeClasspath", getName() + "RuntimeOnly", false);
        projectScope = new StandInScope(project, getName() + "/project");
        allScope = isApplication ? new StandInScope(project, getName() + "/all") : projectScope;
    }

    private Configuration configuration(String role, String ownDependencies, boolean outgoing) {
        var configurations = project.getConfigurations();
        Configuration configuration = configurations.create(getName() + role);
        configuration.setCanBeConsumed(outgoing);
        configuration.setCanBeResolved(!outgoing);
        configuration.getAttributes()
                .attribute(BUILD_TYPE, buildType)
                .attribute(Usage.USAGE_ATTRIBUTE, project.getObjects().named(Usage.class, Usage.JAVA_RUNTIME));
        return configuration.extendsFrom(
                configurations.getByName("implementation"), configurations.getByName(ownDependencies));
    }

    void createTasks(Provider<List<RegularFile>> platform) {
        DirectoryProperty build = project.getLayout().getBuildDirectory();
        TaskProvider<JavaCompile> compile = project.getTasks().register("compile" + suffix, JavaCompile.class, task -> {
            task.source("src/main/java");
            task.setClasspath(compileClasspath.plus(project.files(platform.get().get(0))));
            task.getOptions().getRelease().set(8);
            task.getDestinationDirectory().set(build.dir("javac/" + getName()));
        });
        Provider<?> javaClasses = compile.flatMap(JavaCompile::getDestinationDirectory);
        // The Kotlin folder is named even where there is no Kotlin.
        FileCollection classes = projectScope.transform(project.files(javaClasses, build.dir("kotlin/" + getName())));
        if (isApplication) {
            FileCollection all = allScope.transform(classes.plus(runtimeClasspath));
            project.getTasks().register("package" + suffix, PackageClasses.class, task -> {
                task.getClasses().from(all);
                task.getJar().set(build.file(getName() + ".jar"));
            });
        } else {
            configuration("Elements", getName() + "RuntimeOnly", true).getOutgoing().artifact(bundle(classes));
        }
    }

    /** Every library's jar has the same name. */
    private TaskProvider<Jar> bundle(FileCollection classes) {
        return project.getTasks().register("bundle" + suffix, Jar.class, task -> {
            task.dependsOn(classes);
            task.from(classes.getFiles().stream().map(file -> StandInScope.isJar(file) ? project.zipTree(file) : file).toList());
            task.getDestinationDirectory().set(project.getLayout().getBuildDirectory().dir(getName()));
            task.getArchiveFileName().set("classes.jar");
        });
    }

    @Override
    public String getName() {
        return "f" + suffix.substring(1);
    }

    @Override
    public String getBuildType() {
        return buildType;
    }

    @Override
    public List<Pair<String, String>> getProductFlavors() {
        return List.of(new Pair<>("tier", "free"));
    }

    @Override
    public boolean getDebuggable() {
        return buildType.equals("debug");
    }

    @Override
    public FileCollection getCompileClasspath() {
        return compileClasspath;
    }

    @Override
    public Artifacts getArtifacts() {
        return scope -> scope == Scope.ALL ? allScope : projectScope;
    }
}
