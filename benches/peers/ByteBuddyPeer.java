import java.io.File;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.build.Plugin;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.InstrumentedType;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import probe.Probe;

/**
 * Puts the timing probe into every method of a jar with Byte Buddy's build engine, set up for the least work
 * that advice needs: types are decorated, not validated, and transformed on every core.
 */
public final class ByteBuddyPeer implements Plugin {
    private final AsmVisitorWrapper methods = Advice.to(Timed.class).on(method -> !method.isConstructor());
    private final AsmVisitorWrapper constructors = Advice.to(TimedConstructor.class).on(MethodDescription::isConstructor);

    private ByteBuddyPeer() {}

    /** Usage: {@code ByteBuddyPeer IN_JAR OUT_JAR}, with the jar's dependencies on the class path. */
    public static void main(String[] args) throws IOException {
        ByteBuddy byteBuddy = new ByteBuddy()
                .with(TypeValidation.DISABLED)
                .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
                .with(InstrumentedType.Factory.Default.FROZEN)
                .with(Implementation.Context.Disabled.Factory.INSTANCE);
        ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        try {
            new Plugin.Engine.Default(byteBuddy)
                    .with(Plugin.Engine.TypeStrategy.Default.DECORATE)
                    .with(ClassFileLocator.ForClassLoader.ofSystemLoader())
                    .with(new Plugin.Engine.Dispatcher.ForParallelTransformation.Factory(pool))
                    .apply(new File(args[0]), new File(args[1]), new Plugin.Factory.Simple(new ByteBuddyPeer()));
        } finally {
            pool.shutdown();
        }
    }

    @Override
    public boolean matches(TypeDescription type) {
        return true;
    }

    @Override
    public DynamicType.Builder<?> apply(DynamicType.Builder<?> builder, TypeDescription type, ClassFileLocator classes) {
        return builder.visit(methods).visit(constructors);
    }

    @Override
    public void close() {}

    private static final class Timed {
        @Advice.OnMethodEnter
        static long enter() {
            return Probe.enter();
        }

        @Advice.OnMethodExit(onThrowable = Throwable.class)
        static void exit(@Advice.Enter long start, @Advice.Origin("#t") String owner, @Advice.Origin("#m") String name) {
            Probe.exit(start, owner, name);
        }
    }

    /** Byte Buddy cannot catch what a constructor throws, so here it does less than the others. */
    private static final class TimedConstructor {
        @Advice.OnMethodEnter
        static long enter() {
            return Probe.enter();
        }

        @Advice.OnMethodExit
        static void exit(@Advice.Enter long start, @Advice.Origin("#t") String owner, @Advice.Origin("#m") String name) {
            Probe.exit(start, owner, name);
        }
    }
}
