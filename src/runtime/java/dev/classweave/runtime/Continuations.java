package dev.classweave.runtime;

import kotlin.Result;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.jvm.internal.BaseContinuationImpl;
import kotlin.coroutines.jvm.internal.ContinuationImpl;

/**
 * The links that {@link Suspension} puts into a chain of continuations: the one place that needs Kotlin's library.
 *
 * <p>A link extends what a compiled state machine extends, so a long chain is still resumed in a loop and not by
 * recursion. Kotlin dispatches a resumption only for a {@code ContinuationImpl}, so a link is one exactly when the
 * continuation behind it is.
 */
public final class Continuations extends Links {
    private static final class Dispatched extends ContinuationImpl {
        private static final long serialVersionUID = 1;
        final transient Suspension call;

        Dispatched(Suspension call, Continuation<Object> completion) {
            super(completion);
            this.call = call;
        }

        @Override
        protected Object invokeSuspend(Object outcome) throws Throwable {
            return pass(call, outcome);
        }
    }

    private static final class Direct extends BaseContinuationImpl {
        private static final long serialVersionUID = 1;
        final transient Suspension call;

        Direct(Suspension call, Continuation<Object> completion) {
            super(completion);
            this.call = call;
        }

        @Override
        public CoroutineContext getContext() {
            return getCompletion().getContext();
        }

        @Override
        protected Object invokeSuspend(Object outcome) throws Throwable {
            return pass(call, outcome);
        }
    }

    private Continuations() {}

    /** Only {@link Links} calls it. */
    public static Links create() {
        return new Continuations();
    }

    @Override
    protected boolean accepts(Object continuation) {
        return continuation instanceof Continuation;
    }

    @Override
    @SuppressWarnings("unchecked")
    protected Object link(Suspension call, Object continuation) {
        Continuation<Object> completion = (Continuation<Object>) continuation;
        if (completion instanceof ContinuationImpl) return new Dispatched(call, completion);
        return new Direct(call, completion);
    }

    @Override
    protected Suspension find(Object stateMachine, String key) {
        Object link = ((BaseContinuationImpl) stateMachine).getCompletion();
        while (link instanceof Dispatched || link instanceof Direct) {
            Suspension call = link instanceof Dispatched ? ((Dispatched) link).call : ((Direct) link).call;
            if (hasKey(call, key)) return call;
            link = ((BaseContinuationImpl) link).getCompletion();
        }
        return null;
    }

    static Object pass(Suspension call, Object outcome) throws Throwable {
        if (!claimEnd(call)) return outcome;
        if (outcome instanceof Result.Failure) return end(call, null, ((Result.Failure) outcome).exception);
        return end(call, outcome, null);
    }
}
