package nextev.study;

import nextev.NativeObject;
import nextev.internal.Handle;
import nextev.internal.Native;
import nextev.internal.Status;

/**
 * Statistics of observations, such as waits or the means of replications. Memory follows the range
 * of the values, not their number, and the answers are the same on every CPU. With too little data,
 * or a share or level out of range, an answer is NaN.
 */
public final class Tally implements NativeObject {
    private final Handle handle = new Handle(Native.tallyNew(), Native::tallyFree);

    /** An empty tally. */
    public Tally() {}

    /**
     * Adds an observation.
     *
     * @param value a finite number
     */
    public void add(double value) {
        handle.run(held -> Status.check(Native.tallyAdd(held, Status.finite(value))));
    }

    /** Forgets every value. */
    public void reset() {
        handle.run(Native::tallyReset);
    }

    /** {@return the count, mean, sample deviation and extremes} */
    public Summary stats() {
        return Summary.of(handle.call(Native::tallyStats));
    }

    /**
     * {@return the least value that at least a share of the values do not exceed, to within 1% of
     * itself}
     *
     * @param share from 0, for the exact minimum, to 1, for the exact maximum
     */
    public double quantile(double share) {
        return handle.call(held -> Native.tallyQuantile(held, share));
    }

    /**
     * {@return the share of the values that are at most this, such as a service level}
     *
     * @param value the limit; values within 1% of it may count either way
     */
    public double shareAtMost(double value) {
        return handle.call(held -> Native.tallyShareAtMost(held, value));
    }

    /**
     * Up to 64 values give Student's t interval. More are grouped, in order, into 32 to 64 batches,
     * which suits the correlated values of one long run.
     *
     * @param level the confidence, such as 0.95
     * @return half the width of the confidence interval of the mean
     */
    public double halfWidth(double level) {
        return handle.call(held -> Native.tallyHalfWidth(held, level));
    }

    @Override
    public void close() {
        handle.close(() -> {});
    }

    /** {@return the statistics} */
    @Override
    public String toString() {
        return handle.describe("Tally", () -> stats().toString());
    }
}
