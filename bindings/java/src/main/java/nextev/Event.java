package nextev;

/** Something with a fixed time, for an {@link EventQueue}. Extend it to carry what you need. */
public class Event {
    final PointInTime time;

    /** An event at a whole time. */
    public Event(long ticks) {
        time = PointInTime.ofTicks(ticks);
    }

    /** An event at a finite real time. */
    public Event(double time) {
        this.time = PointInTime.ofDouble(time);
    }

    /** Its time as a double. */
    public final double getTime() {
        return time.toDouble();
    }

    /** Its whole time. Throws {@link IllegalStateException} if it was given a real one. */
    public final long getTicks() {
        return time.ticks();
    }
}
