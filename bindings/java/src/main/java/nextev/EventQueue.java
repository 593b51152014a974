package nextev;

import nextev.internal.Handle;
import nextev.internal.Native;
import nextev.internal.Slots;
import nextev.internal.Status;
import nextev.internal.Times;

/** A heap of events, with O(log n) insertion and removal. Equal times leave in insertion order. */
public class EventQueue implements NativeObject {
    private final Clock clock;
    private final Times times;
    private final Handle handle;
    private final Slots<Event> events = new Slots<>();
    private PointInTime last;

    /** An empty queue with an {@link Clock#F64} clock. */
    public EventQueue() {
        this(Clock.F64);
    }

    /**
     * An empty queue.
     *
     * @param clock the kind of time
     */
    public EventQueue(Clock clock) {
        this.clock = clock;
        times = Times.of(clock);
        handle = new Handle(Native.queueNew(times.constant()), Native::queueFree);
    }

    /** {@return whether there are no events} */
    public boolean empty() {
        return size() == 0;
    }

    /** {@return the number of events} */
    public int size() {
        handle.requireOpen();
        return events.size();
    }

    /**
     * Adds an event.
     *
     * @param e the event
     * @throws TimeInconsistencyException if it is before one that {@link #getNext} has returned
     */
    public void insert(Event e) throws TimeInconsistencyException {
        handle.run(held -> {
            long time = e.time.bitsOn(times);
            int slot = events.add(e, null);
            int status = Native.queueInsert(held, clock == Clock.F64, time, slot);
            if (status != Status.OK) events.remove(slot);
            if (status == Status.TIME_IN_PAST)
                throw new TimeInconsistencyException(times.inPast(time, last.bitsOn(times)));
            Status.check(status);
        });
    }

    /** {@return the earliest event, or null} */
    public Event peekNext() {
        return handle.call(held -> events.first(Native.queuePeek(held, clock == Clock.F64)));
    }

    /**
     * Removes the earliest event.
     *
     * @return that event, or null
     */
    public Event getNext() {
        return handle.call(held -> {
            Event next = events.remove(Native.queuePop(held, clock == Clock.F64));
            if (next != null) last = next.time;
            return next;
        });
    }

    /** {@return the time of the event last removed, which is the earliest accepted; or null} */
    public PointInTime lastTime() {
        return handle.call(
                held -> last == null ? null : new PointInTime(clock, last.bitsOn(times)));
    }

    /** Removes every event, and forgets the last time. */
    public void clear() {
        handle.run(held -> {
            Native.queueClear(held);
            events.clear();
            last = null;
        });
    }

    /**
     * Makes room for more events.
     *
     * @param additional how many
     */
    public void reserve(int additional) {
        handle.run(held -> Status.check(Native.queueReserve(held, Status.notNegative(additional))));
    }

    @Override
    public void close() {
        handle.close(() -> {
            events.clear();
            events.trim();
        });
    }

    /** {@return the number of events and the last time} */
    @Override
    public String toString() {
        return handle.describe("EventQueue", () -> "size=" + size() + ", lastTime=" + last);
    }
}
