package dev.classweave.gradle;

import java.io.File;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.ValueSource;
import org.gradle.api.provider.ValueSourceParameters;
import org.gradle.process.ExecOperations;

/** Asks the binary about the rules, unless its last answer still holds. Gradle runs this once in each build. */
public abstract class RuleFactsSource implements ValueSource<RuleFacts, RuleFactsSource.Parameters> {
    /** The command, and where to run it. */
    public interface Parameters extends ValueSourceParameters {
        Property<Engine> getEngine();

        DirectoryProperty getProjectDirectory();

        ListProperty<String> getArguments();
    }

    @Inject
    protected abstract ExecOperations getExec();

    @Override
    public RuleFacts obtain() {
        Engine engine = getParameters().getEngine().get();
        File folder = getParameters().getProjectDirectory().get().getAsFile();
        List<String> arguments = getParameters().getArguments().get();
        KeptDescription kept = new KeptDescription(engine, folder, arguments);
        if (kept.stillHolds()) return new RuleFacts(kept.description, null);
        try {
            String description = Engine.run(getExec(), engine.executable, folder, arguments);
            kept.replaceWith(description);
            return new RuleFacts(description, null);
        } catch (Engine.Failure failure) {
            return new RuleFacts("", failure.getMessage());
        }
    }
}
