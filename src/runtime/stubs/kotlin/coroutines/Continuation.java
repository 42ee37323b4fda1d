package kotlin.coroutines;

/** Compile-time stand-in: only what the runtime uses. */
public interface Continuation<T> {
    CoroutineContext getContext();
}
