package nextev.study;

import nextev.BasicCalendar;
import nextev.NativeObject;
import nextev.internal.Calendars;
import nextev.internal.Handle;
import nextev.internal.Native;
import nextev.internal.Status;

/**
 * Statistics of a value over time, such as a stock. It may outlive its calendar, whose reset
 * restarts only its statistics. A value held for no time counts for the minimum and maximum.
 */
public final class Level implements NativeObject {
    private final Handle handle;

    /**
     * A level that starts now.
     *
     * @param calendar what gives the time
     * @param initial a finite number
     */
    public Level(BasicCalendar<?> calendar, double initial) {
        handle = new Handle(Calendars.handle(calendar).call(
                                    held -> Native.levelNew(held, Status.finite(initial))),
                            Native::levelFree);
    }

    /** {@return the present value} */
    public double value() {
        return handle.call(Native::levelValue);
    }

    /**
     * Gives it a new value.
     *
     * @param value a finite number
     */
    public void set(double value) {
        handle.run(held -> Status.check(Native.levelSet(held, Status.finite(value))));
    }

    /**
     * Adds to the value.
     *
     * @param change what leaves it finite
     */
    public void add(double change) {
        handle.run(held
                   -> Status.check(
                           Native.levelSet(held, Status.finite(Native.levelValue(held) + change))));
    }

    /** {@return the number of changes, the time-weighted mean and deviation, and the extremes} */
    public Summary stats() {
        return Summary.of(handle.call(Native::levelStats));
    }

    /** Starts the statistics afresh, as after a warm-up. The value stays. */
    public void resetStats() {
        handle.run(Native::levelResetStats);
    }

    @Override
    public void close() {
        handle.close(() -> {});
    }

    /** {@return the present value} */
    @Override
    public String toString() {
        return handle.describe("Level", () -> "value=" + value());
    }
}
