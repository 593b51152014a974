package nextev.internal;

/** The two kinds of clock, and their times as the 64 bits in which they cross to native code. */
public enum Times {
    TICKS,
    F64;

    /** For the public constant of the same name. */
    public static Times of(Enum<?> clock) {
        return valueOf(clock.name());
    }

    public int constant() {
        return Native.constant("CLOCK_" + name());
    }

    public long bits(long time) {
        if (time == Long.MIN_VALUE)
            throw new IllegalArgumentException("the time " + time + " is out of range");
        if (this == TICKS) return time;
        if (time == Long.MAX_VALUE || (long)(double)time != time) {
            throw new IllegalArgumentException(
                    "the time " + time +
                    " is not exact on an F64 clock; use Clock.TICKS, or round it to a double");
        }
        return bits((double)time);
    }

    public long bits(double time) {
        if (this != F64) {
            throw new IllegalArgumentException(
                    "the time " + time +
                    " is a double, but this clock counts ticks; give a long, or construct with Clock.F64");
        }
        if (!Double.isFinite(time))
            throw new IllegalArgumentException("the time " + time + " is not finite");
        return Double.doubleToRawLongBits(time + 0.0);
    }

    public long latest() {
        return this == TICKS ? Long.MAX_VALUE : Double.doubleToRawLongBits(Double.MAX_VALUE);
    }

    public boolean isBefore(long time, long other) {
        return this == TICKS ? time < other
                             : Double.longBitsToDouble(time) < Double.longBitsToDouble(other);
    }

    public long justBefore(long time) {
        return this == TICKS
                ? time - 1
                : Double.doubleToRawLongBits(Math.nextDown(Double.longBitsToDouble(time)));
    }

    public String text(long time) {
        return this == TICKS ? Long.toString(time) : Double.toString(Double.longBitsToDouble(time));
    }

    /** The message for a time before the present. */
    public String inPast(long time, long now) {
        return "the time " + text(time) + " is in the past; give " + text(now) +
                ", the present time, or later";
    }
}
