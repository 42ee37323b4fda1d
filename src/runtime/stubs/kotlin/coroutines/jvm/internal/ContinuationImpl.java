package kotlin.coroutines.jvm.internal;

import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;

/** Compile-time stand-in: only what the runtime uses. */
@SuppressWarnings("serial")
public abstract class ContinuationImpl extends BaseContinuationImpl {
    public ContinuationImpl(Continuation<Object> completion) {
        super(completion);
    }

    @Override
    public native CoroutineContext getContext();
}
