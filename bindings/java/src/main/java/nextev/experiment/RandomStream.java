package nextev.experiment;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;
import java.util.random.RandomGenerator;
import nextev.NativeObject;
import nextev.internal.Handle;
import nextev.internal.Native;
import nextev.internal.Saved;

/**
 * A stream of random numbers, which is fixed by a seed, a replication and a purpose.
 *
 * <p>Streams that differ in any of the three are independent. Give each source of chance in a model
 * its own purpose, so that two scenarios meet the same customers. The same calls give the same
 * values on every platform, in every language and in every later release. That does not cover what
 * the methods of {@link RandomGenerator} make of its bits.
 *
 * <p>A parameter that is out of range throws {@link IllegalArgumentException}, and leaves the
 * stream as it was. Every value is finite.
 */
public final class RandomStream implements RandomGenerator, NativeObject {
    private final Handle handle;

    /**
     * The stream of these three numbers. A negative one stands for the unsigned number that has its
     * bits.
     *
     * @param seed any number
     * @param replication the number of the replication
     * @param purpose what the stream is for
     */
    public RandomStream(long seed, long replication, long purpose) {
        handle = new Handle(Native.randomNew(seed, replication, purpose), Native::randomFree);
    }

    /**
     * The stream whose purpose is the CRC-32 of a name in UTF-8.
     *
     * @param seed any number
     * @param replication the number of the replication
     * @param name what the stream is for
     */
    public RandomStream(long seed, long replication, String name) {
        this(seed, replication, purposeOf(name));
    }

    static long purposeOf(String name) {
        return Integer.toUnsignedLong(Saved.checksum(name.getBytes(StandardCharsets.UTF_8)));
    }

    /** {@return 64 random bits} */
    public long bits() {
        return draw(Native::randomBits);
    }

    /** {@return what {@link #bits} does} */
    @Override
    public long nextLong() {
        return bits();
    }

    /**
     * {@return a value from low up to, but never, high} It is low if they are equal.
     *
     * @param low at least -1e150
     * @param high from low to 1e150
     */
    public double uniform(double low, double high) {
        return real("uniform needs -1e150 <= low <= high <= 1e150",
                    held -> Native.randomUniform(held, low, high));
    }

    /**
     * {@return an exponential value}
     *
     * @param mean the mean, and not the rate, from 0 to 1e150
     */
    public double exponential(double mean) {
        return real("exponential needs a mean from 0 to 1e150",
                    held -> Native.randomExponential(held, mean));
    }

    /**
     * {@return a normal value, which may be negative}
     *
     * @param mean from -1e150 to 1e150
     * @param deviation from 0 to 1e150
     */
    public double normal(double mean, double deviation) {
        return real("normal needs a mean from -1e150 to 1e150, and a deviation from 0 to 1e150",
                    held -> Native.randomNormal(held, mean, deviation));
    }

    /**
     * {@return a lognormal value}
     *
     * @param mean that of the values, and not of their logarithms, from 0 to 1e150
     * @param deviation that of the values, from 0 to 1e150, and at most 1e150 times the mean
     */
    public double lognormal(double mean, double deviation) {
        return real(
                "lognormal needs a mean and a deviation from 0 to 1e150, and a deviation of at most 1e150 times the mean",
                held -> Native.randomLognormal(held, mean, deviation));
    }

    /**
     * {@return a gamma value, whose mean is the shape times the scale}
     *
     * @param shape from 1e-12 to 1e12; a whole one makes it Erlang's distribution
     * @param scale from 0 to 1e150
     */
    public double gamma(double shape, double scale) {
        return real("gamma needs a shape from 1e-12 to 1e12, and a scale from 0 to 1e150",
                    held -> Native.randomGamma(held, shape, scale));
    }

    /**
     * {@return a Weibull value}
     *
     * @param shape from 0.01 to 1e12
     * @param scale from 0 to 1e150
     */
    public double weibull(double shape, double scale) {
        return real("weibull needs a shape from 0.01 to 1e12, and a scale from 0 to 1e150",
                    held -> Native.randomWeibull(held, shape, scale));
    }

    /**
     * {@return a beta value, from 0 to 1, whose mean is alpha / (alpha + beta)}
     *
     * @param alpha from 0.06 to 1e12
     * @param beta from 0.06 to 1e12
     */
    public double beta(double alpha, double beta) {
        return real("beta needs parameters from 0.06 to 1e12",
                    held -> Native.randomBeta(held, alpha, beta));
    }

    /**
     * {@return a value from low to high}
     *
     * @param low at least -1e150
     * @param mode the likeliest value, from low to high
     * @param high at most 1e150
     */
    public double triangular(double low, double mode, double high) {
        return real("triangular needs -1e150 <= low <= mode <= high <= 1e150",
                    held -> Native.randomTriangular(held, low, mode, high));
    }

    /**
     * {@return a Poisson count}
     *
     * @param mean from 0 to 1e15
     */
    public long poisson(double mean) {
        return whole("poisson needs a mean from 0 to 1e15",
                     held -> Native.randomPoisson(held, mean));
    }

    /**
     * {@return one of 0 to count - 1, all equally likely}
     *
     * @param count at least 1
     */
    public long below(long count) {
        return whole("below needs a count of at least 1", held -> Native.randomBelow(held, count));
    }

    /**
     * {@return what {@link #below(long)} does, as an int}
     *
     * @param count at least 1
     */
    public int below(int count) {
        return (int)below((long)count);
    }

    /**
     * {@return an index, which is as likely as its weight}
     *
     * @param weights each from 0 to 1e150, and one at least above 0
     */
    public int choice(double... weights) {
        double[] own = weights.clone();
        return (int)whole("choice needs weights from 0 to 1e150, and one at least above 0",
                          held -> Native.randomChoice(held, own));
    }

    /**
     * Writes where the stream stands. It does not close or flush {@code out}, so another object may
     * follow.
     *
     * @param out where to
     * @throws IOException if {@code out} throws it
     */
    public void save(OutputStream out) throws IOException {
        out.write(handle.call(Native::randomSave));
    }

    /**
     * Goes on from where a saved stream stood.
     *
     * @param in where from
     * @throws IOException if the bytes are refused, or {@code in} throws it. Nothing has changed
     *         then.
     */
    public void load(InputStream in) throws IOException {
        byte[] state = Saved.readState(in);
        Saved.check(handle.call(held -> Native.randomLoad(held, state)));
    }

    @Override
    public void close() {
        handle.close(() -> {});
    }

    /** It is not {@link Handle#call}, which would box each value. */
    private long draw(LongUnaryOperator method) {
        long held = handle.enter();
        try {
            return method.applyAsLong(held);
        } finally {
            handle.exit();
        }
    }

    private long whole(String rule, LongUnaryOperator method) {
        long value = draw(method);
        if (value < 0) throw new IllegalArgumentException(rule);
        return value;
    }

    private double real(String rule, LongToDoubleFunction method) {
        long held = handle.enter();
        try {
            double value = method.applyAsDouble(held);
            if (Double.isNaN(value)) throw new IllegalArgumentException(rule);
            return value;
        } finally {
            handle.exit();
        }
    }
}
