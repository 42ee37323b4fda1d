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
final class Continuations {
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

    @SuppressWarnings("unchecked")
    static Object link(Suspension call, Object continuation) {
        Continuation<Object> completion = (Continuation<Object>) continuation;
        if (completion instanceof ContinuationImpl) return new Dispatched(call, completion);
        return new Direct(call, completion);
    }

    static Suspension find(Object stateMachine, String key) {
        Object link = ((BaseContinuationImpl) stateMachine).getCompletion();
        while (link instanceof Dispatched || link instanceof Direct) {
            Suspension call = link instanceof Dispatched ? ((Dispatched) link).call : ((Direct) link).call;
            if (call != null && call.key == key) return call;
            link = ((BaseContinuationImpl) link).getCompletion();
        }
        return null;
    }

    /** The call is null in a link that has been deserialised. */
    static Object pass(Suspension call, Object outcome) throws Throwable {
        if (call == null || !call.claimEnd()) return outcome;
        if (outcome instanceof Result.Failure) return call.end(null, ((Result.Failure) outcome).exception);
        return call.end(outcome, null);
    }
}
