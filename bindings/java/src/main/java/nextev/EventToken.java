package nextev;

/** Names one event of one {@link Calendar}, and never a later one. */
public final class EventToken {
    private final Pending<ScheduledEvent> pending;
    private final long token;

    EventToken(Pending<ScheduledEvent> pending, long token) {
        this.pending = pending;
        this.token = token;
    }

    /** {@return whether the event has neither run nor been cancelled} */
    public boolean isPending() {
        return pending.isPending(token);
    }

    /** {@return the event, or null if it is not pending} */
    public ScheduledEvent get() {
        return pending.get(token);
    }

    /**
     * Removes the event and calls its cancel callback.
     *
     * @return whether it was pending
     */
    public boolean cancel() {
        return pending.cancel(token);
    }

    /**
     * Moves the event behind its equals at a time.
     *
     * @param time the time; one made from seconds counts picoseconds, even on an F64 clock
     * @return whether it was pending
     */
    public boolean reschedule(PointInTime time) {
        return pending.reschedule(token, pending.bits(time));
    }

    /**
     * As {@link #reschedule(PointInTime)}.
     *
     * @param time the time
     * @return whether it was pending
     */
    public boolean reschedule(long time) {
        return pending.reschedule(token, pending.bits(time));
    }

    /**
     * As {@link #reschedule(PointInTime)}.
     *
     * @param time the time
     * @return whether it was pending
     */
    public boolean reschedule(double time) {
        return pending.reschedule(token, pending.bits(time));
    }

    /**
     * Gives the event a new priority, behind its equals.
     *
     * @param priority the higher goes first
     * @return whether it was pending
     */
    public boolean setPriority(long priority) {
        return pending.setPriority(token, priority);
    }

    /**
     * A passive event, such as a monitor, does not keep {@link Calendar#run} going.
     *
     * @param passive whether it is passive
     * @return whether it was pending
     */
    public boolean setPassive(boolean passive) {
        return pending.setPassive(token, passive);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof EventToken it && pending == it.pending && token == it.token;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(token);
    }

    /** {@return the token's number, and the event's time while it is pending} */
    @Override
    public String toString() {
        return pending.handle.describe("EventToken", () -> {
            ScheduledEvent event = get();
            return Long.toHexString(token) +
                    (event == null ? ", not pending" : ", at " + event.time());
        });
    }
}
