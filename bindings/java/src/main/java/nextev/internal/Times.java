package nextev.internal;

import nextev.Clock;
import nextev.PointInTime;
import nextev.TimeInconsistencyException;

/** Times as the 64 bits in which they cross to native code. */
public final class Times {
    private Times() {}

    public static int constant(Clock clock) {
        return Native.constant("CLOCK_" + clock.name());
    }

    public static long bits(Clock clock, long time) {
        if (time == Long.MIN_VALUE)
            throw new IllegalArgumentException("the time " + time + " is out of range");
        if (clock == Clock.TICKS) return time;
        if (time == Long.MAX_VALUE || (long)(double)time != time) {
            throw new IllegalArgumentException(
                    "the time " + time +
                    " is not exact on an F64 clock; use Clock.TICKS, or round it to a double");
        }
        return bits(clock, (double)time);
    }

    public static long bits(Clock clock, double time) {
        if (clock != Clock.F64) {
            throw new IllegalArgumentException(
                    "the time " + time +
                    " is a double, but this clock counts ticks; give a long, or construct with Clock.F64");
        }
        if (!Double.isFinite(time))
            throw new IllegalArgumentException("the time " + time + " is not finite");
        return Double.doubleToRawLongBits(time + 0.0);
    }

    public static long bits(Clock clock, PointInTime time) {
        return time.clock() == Clock.TICKS ? bits(clock, time.ticks())
                                           : bits(clock, time.toDouble());
    }

    public static long latest(Clock clock) {
        return clock == Clock.TICKS ? Long.MAX_VALUE : Double.doubleToRawLongBits(Double.MAX_VALUE);
    }

    public static boolean isBefore(Clock clock, long time, long other) {
        return clock == Clock.TICKS
                ? time < other
                : Double.longBitsToDouble(time) < Double.longBitsToDouble(other);
    }

    public static long justBefore(Clock clock, long time) {
        return clock == Clock.TICKS
                ? time - 1
                : Double.doubleToRawLongBits(Math.nextDown(Double.longBitsToDouble(time)));
    }

    public static String text(Clock clock, long time) {
        return clock == Clock.TICKS ? Long.toString(time)
                                    : Double.toString(Double.longBitsToDouble(time));
    }

    public static RuntimeException inPast(Clock clock, long time, long now) {
        return new TimeInconsistencyException("the time " + text(clock, time) +
                                              " is in the past; give " + text(clock, now) +
                                              ", the present time, or later");
    }
}
