package nextev;

/** Something with a fixed time, for an {@link EventQueue}. Extend it to carry what you need. */
public class Event {
    final PointInTime time;

    /**
     * An event at a whole time.
     *
     * @param ticks the number of ticks
     */
    public Event(long ticks) {
        time = PointInTime.ofTicks(ticks);
    }

    /**
     * An event at a finite real time.
     *
     * @param time the time
     */
    public Event(double time) {
        this.time = PointInTime.ofDouble(time);
    }

    /** {@return its time as a double} */
    public final double getTime() {
        return time.toDouble();
    }

    /**
     * {@return its whole time}
     *
     * @throws IllegalStateException if it was given a real one
     */
    public final long getTicks() {
        return time.ticks();
    }

    /** {@return its class and its time} */
    @Override
    public String toString() {
        return getClass().getSimpleName() + "[time=" + time + "]";
    }
}
