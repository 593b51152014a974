package nextev;

/** A heap of events, with O(log n) insertion and removal. Equal times leave in insertion order. */
public class EventQueue extends NativeObject {
    private final Clock clock;
    private final Slots<Event> events = new Slots<>();

    /** An empty queue with an {@link Clock#F64} clock. */
    public EventQueue() {
        this(Clock.F64);
    }

    /** An empty queue with this kind of time. */
    public EventQueue(Clock clock) {
        super(create(clock.ordinal()), EventQueue::free);
        this.clock = clock;
    }

    /** Whether there are no events. */
    public boolean empty() {
        return size() == 0;
    }

    /** The number of events. */
    public int size() {
        return size0(handle());
    }

    /**
     * Adds an event.
     *
     * @throws TimeInconsistencyException if it is before one that {@link #getNext} has returned
     */
    public void insert(Event e) throws TimeInconsistencyException {
        long handle = handle();
        long time = clock.bits(e.time);
        int slot = events.add(e, null);
        int status = insert0(handle, clock == Clock.F64, time, slot);
        if (status != Status.OK) events.remove(slot);
        Status.check(status);
    }

    /** The earliest event, or null. */
    public Event peekNext() {
        return events.first(Status.index(peek0(handle(), clock == Clock.F64)));
    }

    /** Removes and returns the earliest event, or null. */
    public Event getNext() {
        return events.remove(Status.index(pop0(handle(), clock == Clock.F64)));
    }

    /** The time of the event last removed, which is the earliest accepted; or null. */
    public PointInTime lastTime() {
        long[] bits = new long[1];
        return Status.found(lastTime0(handle(), clock == Clock.F64, bits))
                ? new PointInTime(clock, bits[0])
                : null;
    }

    /** Removes every event, and forgets the last time. */
    public void clear() {
        Status.check(clear0(handle()));
        events.clear();
    }

    /** Makes room for this many more events. */
    public void reserve(int additional) {
        Status.check(reserve0(handle(), (int)Status.notNegative(additional)));
    }

    @Override
    final void forget() {
        events.clear();
        events.trim();
    }

    private static native long create(int clock);
    private static native void free(long handle);
    private native int size0(long handle);
    private native int insert0(long handle, boolean f64, long time, int slot);
    private native int peek0(long handle, boolean f64);
    private native int pop0(long handle, boolean f64);
    private native int lastTime0(long handle, boolean f64, long[] one);
    private native int clear0(long handle);
    private native int reserve0(long handle, int additional);
}
