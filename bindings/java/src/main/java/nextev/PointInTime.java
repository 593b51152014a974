package nextev;

import java.math.BigDecimal;
import nextev.internal.Times;
import nextev.time.Duration;

/**
 * An immutable simulation time: whole ticks, or a real number. The two kinds are never equal.
 *
 * <p>What deals in units or in a {@link Duration} takes a tick to be a picosecond, and throws
 * {@link IllegalStateException} for a real time. IKR SimLib's tick is a nanosecond, by default: see
 * {@link Duration} for what that changes.
 */
public final class PointInTime implements Comparable<PointInTime> {
    /** Tick 0. */
    public static final PointInTime ZERO = new PointInTime(Clock.TICKS, 0);

    private final Clock clock;
    private final long bits;

    PointInTime(Clock clock, long bits) {
        this.clock = clock;
        this.bits = bits;
    }

    /** This time on a clock of that kind. */
    long bitsOn(Times times) {
        return clock == Clock.TICKS ? times.bits(ticks()) : times.bits(toDouble());
    }

    /**
     * {@return a time in ticks}
     *
     * @param ticks the number of ticks
     */
    public static PointInTime ofTicks(long ticks) {
        return new PointInTime(Clock.TICKS, Times.TICKS.bits(ticks));
    }

    /**
     * {@return a time for an {@link Clock#F64} clock}
     *
     * @param time a finite number
     */
    public static PointInTime ofDouble(double time) {
        return new PointInTime(Clock.F64, Times.F64.bits(time));
    }

    /**
     * {@return the nearest time in ticks, which are picoseconds} A calendar of {@link Clock#F64}
     * takes it as that number of picoseconds too, so give such a one {@link #ofDouble}.
     *
     * @param seconds a finite number of them
     */
    public static PointInTime fromSeconds(double seconds) {
        return ofTicks(Duration.fromSeconds(seconds).ticks());
    }

    /**
     * {@return the nearest time in ticks, which are picoseconds} A calendar of {@link Clock#F64}
     * takes it as that number of picoseconds too, so give such a one {@link #ofDouble}.
     *
     * @param milliseconds a finite number of them
     */
    public static PointInTime fromMilliSeconds(double milliseconds) {
        return ofTicks(Duration.fromMilliSeconds(milliseconds).ticks());
    }

    /**
     * {@return the nearest time in ticks, which are picoseconds} A calendar of {@link Clock#F64}
     * takes it as that number of picoseconds too, so give such a one {@link #ofDouble}.
     *
     * @param microseconds a finite number of them
     */
    public static PointInTime fromMicroSeconds(double microseconds) {
        return ofTicks(Duration.fromMicroSeconds(microseconds).ticks());
    }

    /**
     * {@return the nearest time in ticks, which are picoseconds} A calendar of {@link Clock#F64}
     * takes it as that number of picoseconds too, so give such a one {@link #ofDouble}.
     *
     * @param nanoseconds a finite number of them
     */
    public static PointInTime fromNanoSeconds(double nanoseconds) {
        return ofTicks(Duration.fromNanoSeconds(nanoseconds).ticks());
    }

    /** {@return the kind of time} */
    public Clock clock() {
        return clock;
    }

    /**
     * {@return the ticks}
     *
     * @throws IllegalStateException for a real time
     */
    public long ticks() {
        if (clock != Clock.TICKS)
            throw new IllegalStateException(
                    "the time " + this +
                    " is of an F64 clock, and has no ticks; call toDouble(), or a calendar's nowDouble()");
        return bits;
    }

    /** {@return either kind of time as a double} */
    public double toDouble() {
        return clock == Clock.TICKS ? bits : Double.longBitsToDouble(bits);
    }

    /** {@return this in seconds} */
    public double toSeconds() {
        return minus(ZERO).toSeconds();
    }

    /** {@return this in milliseconds} */
    public double toMilliSeconds() {
        return minus(ZERO).toMilliSeconds();
    }

    /** {@return this in microseconds} */
    public double toMicroSeconds() {
        return minus(ZERO).toMicroSeconds();
    }

    /** {@return this in nanoseconds} */
    public double toNanoSeconds() {
        return minus(ZERO).toNanoSeconds();
    }

    /**
     * {@return a later time}
     *
     * @param delay by how much
     * @throws ArithmeticException if ticks overflow
     */
    public PointInTime plus(Duration delay) {
        return ofTicks(Math.addExact(ticks(), delay.ticks()));
    }

    /**
     * {@return an earlier time}
     *
     * @param delay by how much
     * @throws ArithmeticException if ticks overflow
     */
    public PointInTime minus(Duration delay) {
        return ofTicks(Math.subtractExact(ticks(), delay.ticks()));
    }

    /**
     * {@return the time since another}
     *
     * @param other the other
     * @throws ArithmeticException if ticks overflow
     */
    public Duration minus(PointInTime other) {
        return Duration.ofTicks(Math.subtractExact(ticks(), other.ticks()));
    }

    /**
     * {@return a later time of the same kind}
     *
     * @param delay by how much
     * @throws ArithmeticException if ticks overflow
     */
    public PointInTime plus(long delay) {
        return clock == Clock.TICKS ? ofTicks(Math.addExact(bits, delay)) : plus((double)delay);
    }

    /**
     * {@return a later real time}
     *
     * @param delay by how much
     */
    public PointInTime plus(double delay) {
        return new PointInTime(clock, Times.of(clock).bits(toDouble() + delay));
    }

    @Override
    public int compareTo(PointInTime other) {
        if (clock == other.clock) {
            return clock == Clock.TICKS ? Long.compare(bits, other.bits)
                                        : Double.compare(toDouble(), other.toDouble());
        }
        int order = exact().compareTo(other.exact());
        return order != 0 ? order : clock.compareTo(other.clock);
    }

    private BigDecimal exact() {
        return clock == Clock.TICKS ? new BigDecimal(bits) : new BigDecimal(toDouble());
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof PointInTime time && clock == time.clock && bits == time.bits;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(bits);
    }

    @Override
    public String toString() {
        return Times.of(clock).text(bits);
    }
}
