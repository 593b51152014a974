package nextev.internal;

import java.lang.reflect.UndeclaredThrowableException;

/** Carrying what the user's code has thrown from one thread to another. Null is no failure. */
public final class Failures {
    private Failures() {}

    /** Gives the first, with the second as suppressed. */
    public static Throwable both(Throwable first, Throwable second) {
        if (first == null) return second;
        if (second != null && second != first) first.addSuppressed(second);
        return first;
    }

    public static Throwable of(Runnable work) {
        try {
            work.run();
            return null;
        } catch (Throwable failure) {
            return failure;
        }
    }

    public static void rethrow(Throwable failure) {
        if (failure instanceof RuntimeException unchecked) throw unchecked;
        if (failure instanceof Error error) throw error;
        if (failure != null) throw new UndeclaredThrowableException(failure);
    }
}
