package nextev.study;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import nextev.NativeObject;
import nextev.internal.Handle;
import nextev.internal.Native;
import nextev.internal.Saved;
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
     * that value} It is exact if no other value lies within 2% of it.
     *
     * @param share from 0, for the exact minimum, to 1, for the exact maximum
     */
    public double quantile(double share) {
        return handle.call(held -> Native.tallyQuantile(held, share));
    }

    /**
     * {@return the share of the values that are at most this, such as a service level}
     *
     * @param value the limit; other values within 1% of it may count either way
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

    /**
     * Gives Student's t interval for independent values, such as the means of replications.
     *
     * @param level the confidence, such as 0.95
     * @return half the width of the confidence interval of the mean
     */
    public double independentHalfWidth(double level) {
        return handle.call(held -> Native.tallyIndependentHalfWidth(held, level));
    }

    /**
     * {@return the correlation of the means of successive batches} If it is well above 0, the
     * interval of {@link #halfWidth} is too narrow.
     */
    public double batchCorrelation() {
        return handle.call(Native::tallyBatchCorrelation);
    }

    /**
     * Adds the values of another tally. Batches cannot be joined, so {@link #halfWidth} and {@link
     * #batchCorrelation} are NaN until a reset, unless one of the two was empty.
     *
     * @param other the other, which stays as it is unless it is this one
     */
    public void merge(Tally other) {
        handle.run(held
                   -> Status.check(
                           other == this
                                   ? Native.tallyMerge(held, held)
                                   : other.handle.call(source -> Native.tallyMerge(held, source))));
    }

    /**
     * Writes all that the tally knows. It does not close or flush the stream, so another object may
     * follow.
     *
     * @param out where to
     * @throws IOException if the stream throws it
     */
    public void save(OutputStream out) throws IOException {
        out.write(handle.call(Native::tallySave));
    }

    /**
     * Replaces the state with one that was saved, on any machine.
     *
     * @param in where from
     * @throws IOException if the bytes are refused, or the stream throws it. Nothing has changed
     *         then.
     */
    public void load(InputStream in) throws IOException {
        byte[] state = Saved.readState(in);
        Saved.check(handle.call(held -> Native.tallyLoad(held, state)));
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
