package nextev.time;

/**
 * An immutable length of time in ticks, which may be negative. The conversions take a tick to be a
 * picosecond, so the longest, and the latest time of a run, is about 106 days; beyond that they
 * throw {@link ArithmeticException}, as arithmetic does.
 *
 * <p>IKR SimLib's tick is a nanosecond, by default. So it allows a year, and it rounds 1.0 / 3 and
 * 0.333333333 seconds to the same time, where this class does not.
 */
public final class Duration implements Comparable<Duration> {
    /** No time at all. */
    public static final Duration ZERO = new Duration(0);

    private final long ticks;

    private Duration(long ticks) {
        this.ticks = ticks;
    }

    /**
     * {@return a duration of so many ticks}
     *
     * @param ticks the number of ticks
     */
    public static Duration ofTicks(long ticks) {
        return new Duration(ticks);
    }

    /**
     * {@return the nearest duration}
     *
     * @param seconds a finite number of them
     */
    public static Duration fromSeconds(double seconds) {
        return nearest(seconds * 1e12);
    }

    /**
     * {@return the nearest duration}
     *
     * @param milliseconds a finite number of them
     */
    public static Duration fromMilliSeconds(double milliseconds) {
        return nearest(milliseconds * 1e9);
    }

    /**
     * {@return the nearest duration}
     *
     * @param microseconds a finite number of them
     */
    public static Duration fromMicroSeconds(double microseconds) {
        return nearest(microseconds * 1e6);
    }

    /**
     * {@return the nearest duration}
     *
     * @param nanoseconds a finite number of them
     */
    public static Duration fromNanoSeconds(double nanoseconds) {
        return nearest(nanoseconds * 1e3);
    }

    /** {@return the number of ticks, which a calendar takes as a delay} */
    public long ticks() {
        return ticks;
    }

    /** {@return this in seconds} */
    public double toSeconds() {
        return ticks / 1e12;
    }

    /** {@return this in milliseconds} */
    public double toMilliSeconds() {
        return ticks / 1e9;
    }

    /** {@return this in microseconds} */
    public double toMicroSeconds() {
        return ticks / 1e6;
    }

    /** {@return this in nanoseconds} */
    public double toNanoSeconds() {
        return ticks / 1e3;
    }

    /**
     * {@return the sum}
     *
     * @param other the other
     */
    public Duration plus(Duration other) {
        return new Duration(Math.addExact(ticks, other.ticks));
    }

    /**
     * {@return the difference}
     *
     * @param other the other
     */
    public Duration minus(Duration other) {
        return new Duration(Math.subtractExact(ticks, other.ticks));
    }

    @Override
    public int compareTo(Duration other) {
        return Long.compare(ticks, other.ticks);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Duration it && ticks == it.ticks;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(ticks);
    }

    /** {@return the number of ticks, as text} */
    @Override
    public String toString() {
        return Long.toString(ticks);
    }

    private static Duration nearest(double ticks) {
        if (Double.isNaN(ticks)) throw new IllegalArgumentException("the duration is NaN");
        if (Math.abs(ticks) >= 0x1p63)
            throw new ArithmeticException(
                    ticks + " picoseconds do not fit a long; use ofTicks, with a coarser unit");
        return new Duration((long)Math.rint(ticks));
    }
}
