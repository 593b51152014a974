package nextev;

import java.util.NoSuchElementException;
import nextev.Pending.Where;
import nextev.internal.Status;

/**
 * A calendar of callbacks, whose clock starts at 0. An event stops being pending, and the clock
 * moves, before its callback is called.
 */
public class Calendar extends BasicCalendar<ScheduledEvent> {
    /** What a trace hook is told of. */
    public enum Action {
        /** The event was posted. */
        POST,
        /** The event has a new time or priority. */
        RESCHEDULE,
        /** The event is cancelled. */
        CANCEL,
        /** The event is taken, by a run or a pop. */
        RUN
    }

    /** How a run ended. */
    public enum Outcome {
        /** At its limit, or with no event left. */
        DONE,
        /** By {@link Calendar#stop} or an interrupt. The clock is at the last event run. */
        STOPPED
    }

    /**
     * How many events shared their time. The present time counts.
     *
     * @param instants distinct times at which events were taken
     * @param events all events taken
     * @param most the most events taken at one time
     */
    public record SameTimeStats(long instants, long events, long most) {}

    private static Calendar instance;

    final Runs runs = new Runs(pending, timeline);

    /** An empty calendar of ticks. */
    public Calendar() {
        this(Clock.TICKS);
    }

    /**
     * An empty calendar.
     *
     * @param clock the kind of time
     */
    public Calendar(Clock clock) {
        super(clock,
              (events, token, time, priority, process, cancel)
                      -> new ScheduledEvent(new EventToken(events, token), time, priority,
                                            (CalendarCallback)process, cancel));
    }

    /** {@return the program's shared calendar, which is made with ticks if none is set} */
    public static synchronized Calendar getInstance() {
        if (instance == null) instance = new Calendar();
        return instance;
    }

    /**
     * Sets the shared calendar. The one before stays open.
     *
     * @param calendar the new one, or null to have none
     */
    public static synchronized void setInstance(Calendar calendar) {
        instance = calendar;
    }

    /** {@return whether there is a shared calendar} */
    public static synchronized boolean hasInstance() {
        return instance != null;
    }

    /**
     * Posts an event behind those of the same time and priority.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param time the time; one made from seconds counts picoseconds, even on an F64 clock
     * @param priority the higher goes first
     * @return the event's token
     */
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel, PointInTime time,
                                int priority) {
        return post(Where.AT, pending.bits(time), 0, priority, process, cancel);
    }

    /**
     * The same, with priority 0.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param time the time; one made from seconds counts picoseconds, even on an F64 clock
     * @return the event's token
     */
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel,
                                PointInTime time) {
        return postEvent(process, cancel, time, 0);
    }

    /**
     * Posts an event behind those of the same time and priority.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param time the time
     * @param priority the higher goes first
     * @return the event's token
     */
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel, long time,
                                long priority) {
        return post(Where.AT, pending.bits(time), 0, priority, process, cancel);
    }

    /**
     * The same, with priority 0.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param time the time
     * @return the event's token
     */
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel, long time) {
        return postEvent(process, cancel, time, 0);
    }

    /**
     * Posts an event behind those of the same time and priority.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param time the time
     * @param priority the higher goes first
     * @return the event's token
     */
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel, double time,
                                long priority) {
        return post(Where.AT, pending.bits(time), 0, priority, process, cancel);
    }

    /**
     * The same, with priority 0.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param time the time
     * @return the event's token
     */
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel, double time) {
        return postEvent(process, cancel, time, 0);
    }

    /**
     * Posts an event some time from now.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param delay how long, which is not negative
     * @param priority the higher goes first
     * @return the event's token
     */
    public EventToken postEventIn(CalendarCallback process, CalendarCallback cancel, long delay,
                                  long priority) {
        return post(Where.IN, pending.bits(delay), 0, priority, process, cancel);
    }

    /**
     * The same, with priority 0.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param delay how long, which is not negative
     * @return the event's token
     */
    public EventToken postEventIn(CalendarCallback process, CalendarCallback cancel, long delay) {
        return postEventIn(process, cancel, delay, 0);
    }

    /**
     * Posts an event some time from now.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param delay how long, which is not negative
     * @param priority the higher goes first
     * @return the event's token
     */
    public EventToken postEventIn(CalendarCallback process, CalendarCallback cancel, double delay,
                                  long priority) {
        return post(Where.IN, pending.bits(delay), 0, priority, process, cancel);
    }

    /**
     * The same, with priority 0.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param delay how long, which is not negative
     * @return the event's token
     */
    public EventToken postEventIn(CalendarCallback process, CalendarCallback cancel, double delay) {
        return postEventIn(process, cancel, delay, 0);
    }

    /**
     * Posts an event ahead of those of the same time and priority.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param time the time
     * @param priority the higher goes first
     * @return the event's token
     */
    public EventToken postEventAhead(CalendarCallback process, CalendarCallback cancel, long time,
                                     long priority) {
        return post(Where.AHEAD, pending.bits(time), 0, priority, process, cancel);
    }

    /**
     * Posts an event ahead of those of the same time and priority.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param time the time
     * @param priority the higher goes first
     * @return the event's token
     */
    public EventToken postEventAhead(CalendarCallback process, CalendarCallback cancel, double time,
                                     long priority) {
        return post(Where.AHEAD, pending.bits(time), 0, priority, process, cancel);
    }

    /**
     * Posts a series at {@code first + k * period}, for k = 0, 1, 2 and so on. It stays pending, as
     * one event with one token, until it is cancelled. After a reschedule it counts from the new
     * time.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param first the first time
     * @param period the time between two, which is above 0
     * @param priority the higher goes first
     * @return the event's token
     */
    public EventToken postEventEvery(CalendarCallback process, CalendarCallback cancel, long first,
                                     long period, long priority) {
        return post(Where.EVERY, pending.bits(first), pending.bits(period), priority, process,
                    cancel);
    }

    /**
     * The same, for real times.
     *
     * @param process what it does when it runs, or null
     * @param cancel what it does when it is cancelled, or null
     * @param first the first time
     * @param period the time between two, which is above 0
     * @param priority the higher goes first
     * @return the event's token
     */
    public EventToken postEventEvery(CalendarCallback process, CalendarCallback cancel,
                                     double first, double period, long priority) {
        return post(Where.EVERY, pending.bits(first), pending.bits(period), priority, process,
                    cancel);
    }

    /** {@return the next event, or null; an earlier one may still be posted} */
    public ScheduledEvent peekNextEvent() {
        return pending.peek();
    }

    /** {@return the next event's time, or null where IKR SimLib would throw} */
    public PointInTime peekNextEventTime() {
        ScheduledEvent next = peekNextEvent();
        return next == null ? null : next.time();
    }

    /** Runs the next event. Throws {@link NoSuchElementException} if there is none. */
    public void processNextEvent() {
        if (!timeline.process(timeline.latest, 0, false))
            throw new NoSuchElementException("no event is pending; ask isEventAvailable() first");
    }

    /**
     * Takes the next event and moves the clock, but calls neither callback.
     *
     * @return the event, or null if there is none
     */
    public ScheduledEvent popNextEvent() {
        return pop(timeline.latest);
    }

    /**
     * As {@link #popNextEvent}, if it is due by a time. If not, the clock stays.
     *
     * @param time the time; one made from seconds counts picoseconds, even on an F64 clock
     * @return the event, or null
     */
    public ScheduledEvent popNextEventUntil(PointInTime time) {
        return pop(pending.bits(time));
    }

    /**
     * Runs events until only {@linkplain EventToken#setPassive passive} ones are left.
     *
     * @return how the run ended
     */
    public Outcome run() {
        return outcome(runs.all());
    }

    /**
     * Runs a limited number of events.
     *
     * @param count how many at most
     * @return how the run ended
     */
    public Outcome runAtMost(long count) {
        return outcome(runs.atMost(count));
    }

    /**
     * Runs the events up to and at a time, and leaves the clock there.
     *
     * @param time the time; one made from seconds counts picoseconds, even on an F64 clock
     * @return how the run ended
     */
    public Outcome runUntil(PointInTime time) {
        return outcome(runs.until(pending.bits(time)));
    }

    /**
     * As {@link #runUntil(PointInTime)}.
     *
     * @param time the time
     * @return how the run ended
     */
    public Outcome runUntil(long time) {
        return outcome(runs.until(pending.bits(time)));
    }

    /**
     * As {@link #runUntil(PointInTime)}.
     *
     * @param time the time
     * @return how the run ended
     */
    public Outcome runUntil(double time) {
        return outcome(runs.until(pending.bits(time)));
    }

    /**
     * Runs the events before a time, and leaves the clock there.
     *
     * @param time the time; one made from seconds counts picoseconds, even on an F64 clock
     * @return how the run ended
     */
    public Outcome runBefore(PointInTime time) {
        return outcome(runs.before(pending.bits(time)));
    }

    /**
     * As {@link #runBefore(PointInTime)}.
     *
     * @param time the time
     * @return how the run ended
     */
    public Outcome runBefore(long time) {
        return outcome(runs.before(pending.bits(time)));
    }

    /**
     * As {@link #runBefore(PointInTime)}.
     *
     * @param time the time
     * @return how the run ended
     */
    public Outcome runBefore(double time) {
        return outcome(runs.before(pending.bits(time)));
    }

    /**
     * Ends the run after the present event. Any thread may call it while the calendar is open. It
     * has no effect outside a run.
     */
    public void stop() {
        pending.handle.requireOpen();
        runs.stopping = true;
    }

    /** As {@link #stop}, but outside a run it ends the next one before its first event. */
    public void interrupt() {
        pending.handle.requireOpen();
        runs.interrupted = true;
    }

    /**
     * Lets {@link Thread#interrupt} end a run as {@link #stop} does. The thread's flag stays set.
     *
     * @param on whether to
     */
    public void setInterruptible(boolean on) {
        pending.handle.run(held -> runs.interruptible = on);
    }

    /**
     * Makes a run throw {@link LivelockException} rather than take too many events at one time. The
     * next event stays pending.
     *
     * @param limit how many it may take, or 0 for any number
     */
    public void setSameTimeLimit(long limit) {
        pending.handle.run(held -> runs.sameTimeLimit = Status.notNegative(limit));
    }

    private static Outcome outcome(boolean isDone) {
        return isDone ? Outcome.DONE : Outcome.STOPPED;
    }

    private EventToken post(Where where, long time, long period, long priority,
                            CalendarCallback process, CalendarCallback cancel) {
        return new EventToken(pending,
                              pending.post(where, time, period, priority, process, cancel));
    }

    private ScheduledEvent pop(long last) {
        Timeline.Taken<ScheduledEvent> taken = timeline.pop(last);
        return taken == null ? null : taken.event();
    }
}
