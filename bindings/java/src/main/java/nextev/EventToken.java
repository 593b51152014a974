package nextev;

/** Names one event of one {@link Calendar}, and never a later one. */
public final class EventToken {
    private final Calendar calendar;
    private final long token;

    EventToken(Calendar calendar, long token) {
        this.calendar = calendar;
        this.token = token;
    }

    /** Whether the event has neither run nor been cancelled. */
    public boolean isPending() {
        return calendar.find(token) >= 0;
    }

    /** The event, or null if it is not pending. */
    public ScheduledEvent get() {
        return calendar.describe(calendar.find(token));
    }

    /** Removes the event and calls its cancel callback. False if it was not pending. */
    public boolean cancel() {
        return calendar.cancel(token);
    }

    /** Moves the event behind its equals at this time. False if it is not pending. */
    public boolean reschedule(PointInTime time) {
        return calendar.reschedule(token, calendar.getClock().bits(time));
    }

    /** As {@link #reschedule(PointInTime)}. */
    public boolean reschedule(long time) {
        return calendar.reschedule(token, calendar.getClock().bits(time));
    }

    /** As {@link #reschedule(PointInTime)}. */
    public boolean reschedule(double time) {
        return calendar.reschedule(token, calendar.getClock().bits(time));
    }

    /** Moves the event behind its equals with this priority. False if it is not pending. */
    public boolean setPriority(long priority) {
        return calendar.setPriority(token, priority);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof EventToken it && calendar == it.calendar && token == it.token;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(token);
    }
}
