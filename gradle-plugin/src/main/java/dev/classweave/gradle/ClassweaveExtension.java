package dev.classweave.gradle;

import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** The {@code classweave} block of a build script. */
public interface ClassweaveExtension {
    /** The rule files, in order. With none, it is {@code classweave.toml} in the project's folder. */
    ConfigurableFileCollection getRules();

    /** Whether the project's dependencies are woven too. The default is false. */
    Property<Boolean> getIncludeDependencies();

    /** The binary. The default is the property {@code classweave.executable}, then a repository, then the PATH. */
    RegularFileProperty getExecutable();

    /** Names for the rules' {@code variants} filter. On Android they are added to the variant's own. */
    ListProperty<String> getVariants();

    /** Whether to leave out {@code log} and {@code time}. An Android variant that is not debuggable always does. */
    Property<Boolean> getProduction();

    /** Ant patterns for the resources that are right as they are, although the rules rename or remove classes. */
    ListProperty<String> getUncheckedResources();
}
