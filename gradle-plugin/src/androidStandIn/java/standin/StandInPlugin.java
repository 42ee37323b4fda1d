package standin;

import com.android.build.api.dsl.SdkComponents;
import com.android.build.api.variant.AndroidComponentsExtension;
import com.android.build.api.variant.Variant;
import com.android.build.api.variant.VariantSelector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kotlin.Unit;
import kotlin.jvm.functions.Function1;
import org.gradle.api.Action;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;

/**
 * Stands in for the Android Gradle plugin: the part of its Variant API that classweave uses, with the same erased
 * signatures. The variants are freeDebug and freeRelease, and the Gradle property {@code sdk} names the platform: a
 * jar of Android's classes, then one of Java's.
 */
public abstract class StandInPlugin implements Plugin<Project> {
    public static class Application extends StandInPlugin {}

    public static class Library extends StandInPlugin {}

    @Override
    public void apply(Project project) {
        project.getPluginManager().apply("java-base");
        List.of("implementation", "compileOnly").forEach(project.getConfigurations()::dependencyScope);
        Provider<List<RegularFile>> platform = project.provider(() -> Stream.of(project.property("sdk").toString().split(","))
                .map(project.getLayout().getProjectDirectory()::file).collect(Collectors.toList()));
        Components components = new Components(() -> platform);
        project.getExtensions().add("androidComponents", components);
        project.afterEvaluate(evaluated -> {
            for (String buildType : List.of("debug", "release")) {
                StandInVariant variant = new StandInVariant(project, buildType, this instanceof Application);
                components.callbacks.forEach(callback -> callback.execute(variant));
                variant.createTasks(platform);
            }
        });
    }

    /** Not public, as only the API's interfaces may be relied on. */
    @SuppressWarnings("overloads")
    private static final class Components implements AndroidComponentsExtension<Variant>, VariantSelector {
        private final List<Action<Variant>> callbacks = new ArrayList<>();
        private final SdkComponents sdk;

        Components(SdkComponents sdk) {
            this.sdk = sdk;
        }

        @Override
        public VariantSelector selector() {
            return this;
        }

        @Override
        public VariantSelector all() {
            return this;
        }

        @Override
        public void onVariants(VariantSelector selector, Function1<? super Variant, Unit> callback) {
            callbacks.add(callback::invoke);
        }

        @Override
        public void onVariants(VariantSelector selector, Action<Variant> callback) {
            callbacks.add(callback);
        }

        @Override
        public SdkComponents getSdkComponents() {
            return sdk;
        }
    }
}
