package nextev.study;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import nextev.BasicCalendar;
import nextev.NativeObject;
import nextev.internal.Calendars;
import nextev.internal.Handle;
import nextev.internal.Native;
import nextev.internal.Saved;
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

    /**
     * Writes the value and the statistics. It does not close or flush the stream, so another object
     * may follow.
     *
     * @param out where to
     * @throws IOException if the stream throws it
     */
    public void save(OutputStream out) throws IOException {
        out.write(handle.call(Native::levelSave));
    }

    /**
     * Replaces the state with one that was saved. Load its calendar first.
     *
     * @param in where from
     * @throws IOException if the bytes are refused, or the stream throws it. Nothing has changed
     *         then.
     */
    public void load(InputStream in) throws IOException {
        byte[] state = Saved.readState(in);
        Saved.check(handle.call(held -> Native.levelLoad(held, state)));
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
