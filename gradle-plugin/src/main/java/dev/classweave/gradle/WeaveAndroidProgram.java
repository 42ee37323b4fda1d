package dev.classweave.gradle;

import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Console;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;

/** Weaves an Android variant and all its dependencies into one jar, which is dexed whole after every edit. */
@CacheableTask
public abstract class WeaveAndroidProgram extends AndroidWeaveTask {
    /** Why there is no quicker way. */
    @Console
    public abstract Property<String> getCause();

    @OutputFile
    public abstract RegularFileProperty getOutput();

    @TaskAction
    public void weave() {
        String cost = "every edit dexes all dependencies again, as a first build does";
        getLogger().warn("classweave: In this variant {}, because {}.", cost, getCause().get());
        // The jar goes straight to the dexer. Resources reach the app by another way.
        Weaving.Options options = androidOptions().add("--classes-only");
        JarPlaces.of(jars()).forEach((jar, place) -> options.place(place, jar));
        getWeaving().run(getExec(), directories(), getOutput().get().getAsFile(), options);
    }
}
