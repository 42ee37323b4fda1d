package dev.classweave.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;

/** The settings of both goals, and the command line that they make. */
public abstract class ClassweaveMojo extends AbstractMojo {
    private static final String RULE_FILE = "classweave.toml";

    /** The rule files, in order. By default classweave.toml beside this POM, or beside the nearest parent with one. */
    @Parameter(property = "classweave.rules")
    private List<File> rules = new ArrayList<>();

    /** Turns off log and time, except in rules that say production = true. */
    @Parameter(property = "classweave.production", defaultValue = "false")
    private boolean production;

    /** Also applies the rules that have one of these names in their variants. */
    @Parameter(property = "classweave.variants")
    private List<String> variants = new ArrayList<>();

    /** Skips classweave. The goal weave then restores the classes as the compilers wrote them. */
    @Parameter(property = "classweave.skip", defaultValue = "false")
    private boolean skip;

    /** The path of the classweave executable. A relative path starts at the root project. */
    @Parameter(property = "classweave.executable")
    private String executable;

    @Parameter(defaultValue = "${project}", readonly = true)
    private MavenProject project;

    @Parameter(defaultValue = "${session}", readonly = true)
    private MavenSession session;

    @Parameter(defaultValue = "${plugin.version}", readonly = true)
    private String version;

    @Inject
    private RepositorySystem repositories;

    @Inject
    private ToolchainManager toolchains;

    ClassweaveMojo() {}

    abstract void execute(OutputFolder classes) throws IOException, MojoFailureException;

    void skip(OutputFolder classes) throws IOException, MojoFailureException {}

    @Override
    public final void execute() throws MojoExecutionException, MojoFailureException {
        OutputFolder classes = new OutputFolder(Paths.get(project.getBuild().getOutputDirectory()), work());
        try {
            if (skip) {
                getLog().info("Skipping classweave");
                skip(classes);
            } else if (classes.collect()) {
                execute(classes);
            } else {
                getLog().info("Skipping classweave, because there are no compiled classes");
                skip(classes);
            }
        } catch (IOException failure) {
            throw new MojoExecutionException("classweave could not process the classes: " + failure, failure);
        }
    }

    /** Equal for two executions only if they give the same classes. */
    final String settings() {
        return skip ? "skip" : ruleOptions(folders()).toString();
    }

    final MavenProject project() {
        return project;
    }

    final Path work() {
        return Paths.get(project.getBuild().getDirectory(), "classweave");
    }

    /** Runs the subcommand on the classes as the compilers made them. */
    final void run(String subcommand, OutputFolder classes, String... options)
            throws IOException, MojoFailureException {
        List<Path> folders = folders();
        EngineLocator locator = new EngineLocator(repositories, session.getRepositorySession(), project, version);
        Path binary = locator.find(executable, folders.get(folders.size() - 1));
        Engine engine = new Engine(binary, folders.get(0), work(), getLog());
        List<String> arguments = new ArrayList<>(ruleOptions(folders));
        List<String> description = engine.run("describe", arguments);
        if (areShared(description, folders.get(0))) arguments.add("--shared-rules");
        if (description.contains("action rename")) classes.includeResources();
        for (Artifact artifact : project.getArtifacts()) {
            if (artifact.getArtifactHandler().isAddedToClasspath()) arguments.add("--classpath=" + artifact.getFile());
        }
        arguments.add("--jdk=" + jdk());
        arguments.add("--cache-dir=" + work().resolve("cache"));
        arguments.add("--report=" + work().resolve(subcommand + ".json"));
        for (String option : options) arguments.add(option);
        arguments.add(classes.compiled().toString());
        for (String line : engine.run(subcommand, arguments)) {
            if (line.startsWith("warning: ")) getLog().warn(line.substring("warning: ".length()));
            else getLog().info(line);
        }
    }

    /** The folder of this project, and then those of its parents in this checkout. */
    private List<Path> folders() {
        List<Path> folders = new ArrayList<>();
        for (MavenProject next = project; next != null && next.getBasedir() != null; next = next.getParent()) {
            folders.add(next.getBasedir().toPath().normalize());
        }
        return folders;
    }

    private List<String> ruleOptions(List<Path> folders) {
        List<String> options = new ArrayList<>();
        for (File file : rules) options.add("--rules=" + file);
        // With none to be found, the binary says that the default is missing.
        if (options.isEmpty()) {
            folders.stream()
                    .map(folder -> folder.resolve(RULE_FILE))
                    .filter(file -> file.toFile().exists())
                    .findFirst()
                    .ifPresent(file -> options.add("--rules=" + folders.get(0).relativize(file)));
        }
        if (production) options.add("--production");
        for (String variant : variants) {
            if (variant != null && !variant.trim().isEmpty()) options.add("--variant=" + variant.trim());
        }
        return options;
    }

    /** A rule file outside the project's folder is taken to serve other modules too. */
    private static boolean areShared(List<String> description, Path folder) {
        return description.stream()
                .filter(line -> line.startsWith("file "))
                .map(line -> folder.resolve(line.substring("file ".length())).normalize())
                .anyMatch(file -> !file.startsWith(folder));
    }

    private Path jdk() {
        Toolchain toolchain = toolchains.getToolchainFromBuildContext("jdk", session);
        String java = toolchain == null ? null : toolchain.findTool("java");
        if (java == null) return Paths.get(System.getProperty("java.home"));
        return Paths.get(java).getParent().getParent();
    }
}
