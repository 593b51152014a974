package nextev;

/**
 * The kind of time that a structure keeps.
 *
 * <p>A {@code long} suits either kind, if a double can hold it exactly. A {@code double} suits only
 * {@link #F64}. Any other time, NaN or an infinity gives an {@link IllegalArgumentException}.
 */
public enum Clock {
    /** Whole numbers, as {@code long}. */
    TICKS,
    /** Real numbers, as {@code double}. */
    F64;

    // Times cross to native code as 64 bits. Those that are not negative sort as their times do.

    long bits(long time) {
        if (time == Long.MIN_VALUE) throw Status.exception(Status.INVALID_TIME);
        if (this == TICKS) return time;
        if (time == Long.MAX_VALUE || (long)(double)time != time) {
            throw new IllegalArgumentException(time + " is not exact on an F64 clock");
        }
        return bits((double)time);
    }

    long bits(double time) {
        if (this != F64) throw Status.exception(Status.WRONG_CLOCK);
        if (!Double.isFinite(time)) throw Status.exception(Status.INVALID_TIME);
        return Double.doubleToRawLongBits(time + 0.0);
    }

    long bits(PointInTime time) {
        return time.clock() == TICKS ? bits(time.ticks()) : bits(time.toDouble());
    }

    long latest() {
        return this == TICKS ? Long.MAX_VALUE : Double.doubleToRawLongBits(Double.MAX_VALUE);
    }
}
