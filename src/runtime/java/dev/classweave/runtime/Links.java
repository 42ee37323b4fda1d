package dev.classweave.runtime;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.util.Arrays;

/**
 * {@link Continuations}, for one copy of Kotlin's library. Only the runtime uses it.
 *
 * <p>The runtime's class loader may not see the library that woven code uses, as in Quarkus or in a program with
 * plugins. Then that class is defined again, in a loader that sees both. The JVM takes such a copy to be in another
 * package, so all that it needs is public or protected.
 */
public abstract class Links {
    private static final String PACKAGE = "dev.classweave.runtime.";
    private static final String IMPLEMENTATION = PACKAGE + "Continuations";

    private static volatile Links own;
    private static volatile boolean lacksOwn;
    /** Held softly, so that a plugin can be unloaded. A link that is in use keeps its copy alive. */
    private static volatile SoftReference<?>[] copies;

    private static final class Loader extends ClassLoader {
        /** Only keeps the copy for as long as its classes live. */
        Links links;

        Loader(ClassLoader ofKotlin) {
            super(ofKotlin);
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith(PACKAGE)) return super.loadClass(name, resolve);
            if (!name.startsWith(IMPLEMENTATION)) return Class.forName(name, false, Links.class.getClassLoader());
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            try (InputStream file = Links.class.getResourceAsStream(name.substring(PACKAGE.length()) + ".class")) {
                if (file == null) throw new ClassNotFoundException(name);
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                byte[] buffer = new byte[4096];
                for (int count; (count = file.read(buffer)) >= 0; ) bytes.write(buffer, 0, count);
                return defineClass(name, bytes.toByteArray(), 0, bytes.size(), Links.class.getProtectionDomain());
            } catch (IOException unreadable) {
                throw new ClassNotFoundException(name, unreadable);
            }
        }
    }

    /** For {@link Continuations} alone. */
    protected Links() {}

    /** Whether the continuation is from this copy of Kotlin's library. */
    protected abstract boolean accepts(Object continuation);

    /** Puts a call in front of a continuation. */
    protected abstract Object link(Suspension call, Object continuation);

    /** The call with this key among the links behind a state machine. */
    protected abstract Suspension find(Object stateMachine, String key);

    /** The call is null in a link that has been deserialised. */
    protected static boolean hasKey(Suspension call, String key) {
        return call != null && call.key == key;
    }

    /** Whether the caller is the one to end the call. */
    protected static boolean claimEnd(Suspension call) {
        return call != null && call.claimEnd();
    }

    /** See {@link Suspension#end}. */
    protected static Object end(Suspension call, Object result, Throwable thrown) throws Throwable {
        return call.end(result, thrown);
    }

    /** Throws a {@code LinkageError} if the continuation's library cannot be used. */
    static Links of(Object continuation) {
        if (!lacksOwn) {
            try {
                Links links = own;
                if (links == null) own = links = Continuations.create();
                if (links.accepts(continuation)) return links;
            } catch (LinkageError unseen) {
                lacksOwn = true;
            }
        }
        Links known = knownCopy(continuation);
        return known != null ? known : remember(newCopy(continuation), continuation);
    }

    private static Links knownCopy(Object continuation) {
        SoftReference<?>[] all = copies;
        for (int i = 0; all != null && i < all.length; i++) {
            Links links = (Links) all[i].get();
            if (links != null && links.accepts(continuation)) return links;
        }
        return null;
    }

    private static Links newCopy(Object continuation) {
        try {
            ClassLoader ofCaller = continuation.getClass().getClassLoader();
            Class<?> type = Class.forName("kotlin.coroutines.Continuation", false, ofCaller);
            if (!type.isInstance(continuation)) throw new ClassNotFoundException("the Continuation of this call");
            Loader loader = new Loader(type.getClassLoader());
            loader.links = (Links) loader.loadClass(IMPLEMENTATION).getMethod("create").invoke(null);
            // This has the copy look the library up now, and not while the lock is held.
            loader.links.accepts(continuation);
            return loader.links;
        } catch (ReflectiveOperationException | RuntimeException failure) {
            throw new LinkageError(failure.toString(), failure);
        }
    }

    /** Two threads may each have made a copy, and must use the same one. */
    private static synchronized Links remember(Links copy, Object continuation) {
        Links known = knownCopy(continuation);
        if (known != null) return known;
        SoftReference<?>[] all = copies == null ? new SoftReference<?>[1] : Arrays.copyOf(copies, copies.length + 1);
        all[all.length - 1] = new SoftReference<>(copy);
        copies = all;
        return copy;
    }
}
