package nextev.process;

import nextev.internal.Failures;

/**
 * Unwinds a cancelled process. It is an Error, so that {@code catch (Exception e)} lets it pass.
 */
final class Cancellation extends Error {
    private static final long serialVersionUID = 1L;

    Cancellation() {
        super("the process has been cancelled; throw this on, so that it can end", null, true,
              false);
    }

    /** What else went wrong in a process that ended with this, or null. */
    static Throwable failureIn(Throwable thrown) {
        if (!(thrown instanceof Cancellation)) return thrown;
        Throwable failure = null;
        // A resource that fails to close during the unwinding leaves its exception here.
        for (Throwable suppressed : thrown.getSuppressed())
            failure = Failures.both(failure, failureIn(suppressed));
        return failure;
    }
}
