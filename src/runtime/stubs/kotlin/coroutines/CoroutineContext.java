package kotlin.coroutines;

/** Compile-time stand-in: only what the runtime uses. */
public interface CoroutineContext {}
