package nextev;

import java.math.BigDecimal;

/** An immutable simulation time: whole ticks, or a real number. The two kinds are never equal. */
public final class PointInTime implements Comparable<PointInTime> {
    private final Clock clock;
    private final long bits;

    PointInTime(Clock clock, long bits) {
        this.clock = clock;
        this.bits = bits;
    }

    /** A time in ticks. */
    public static PointInTime ofTicks(long ticks) {
        return new PointInTime(Clock.TICKS, Clock.TICKS.bits(ticks));
    }

    /** A finite time for an {@link Clock#F64} clock. */
    public static PointInTime ofDouble(double time) {
        return new PointInTime(Clock.F64, Clock.F64.bits(time));
    }

    Clock clock() {
        return clock;
    }

    /** The ticks. Throws {@link IllegalStateException} for a real time. */
    public long ticks() {
        if (clock != Clock.TICKS) throw new IllegalStateException("an F64 time has no ticks");
        return bits;
    }

    /** Either kind of time as a double. */
    public double toDouble() {
        return clock == Clock.TICKS ? bits : Double.longBitsToDouble(bits);
    }

    /** A later time of the same kind. Throws {@link ArithmeticException} if ticks overflow. */
    public PointInTime plus(long delay) {
        return clock == Clock.TICKS ? ofTicks(Math.addExact(bits, delay)) : plus((double)delay);
    }

    /** A later real time. */
    public PointInTime plus(double delay) {
        return new PointInTime(clock, clock.bits(toDouble() + delay));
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
        return clock == Clock.TICKS ? Long.toString(bits) : Double.toString(toDouble());
    }
}
