package kotlin.coroutines.jvm.internal;

import java.io.Serializable;
import kotlin.coroutines.Continuation;

/** Compile-time stand-in: only what the runtime uses. */
@SuppressWarnings("serial")
public abstract class BaseContinuationImpl implements Continuation<Object>, Serializable {
    public BaseContinuationImpl(Continuation<Object> completion) {}

    public final native Continuation<Object> getCompletion();

    protected abstract Object invokeSuspend(Object result) throws Throwable;
}
