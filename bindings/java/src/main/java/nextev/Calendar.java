package nextev;

import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/**
 * A clock, starting at 0, and its pending events. They run by time, then higher priority, then
 * posting order. An event stops being pending, and the clock moves, before its callback is called.
 *
 * <p>Either callback of an event may be null. A callback may do anything with its calendar but
 * take events, move the clock, reset, release or close it, which throw
 * {@link IllegalStateException}. A time in the past throws {@link TimeInconsistencyException};
 * {@link Clock} says which other times are refused. A refused call changes nothing.
 */
public class Calendar extends NativeCalendar {
    /** What a trace hook is told of. */
    public enum Action { POST, RESCHEDULE, CANCEL, RUN }

    /** How a run ended: at its limit or with no event left, or by {@link Calendar#stop}. */
    public enum Outcome { DONE, STOPPED }

    /**
     * How many events shared their time. The present time counts.
     *
     * @param instants distinct times at which events were taken
     * @param events all events taken
     * @param most the most events taken at one time
     */
    public record SameTimeStats(long instants, long events, long most) {}

    private static Calendar instance;

    private final Clock clock;
    private final Slots<CalendarCallback> callbacks = new Slots<>();
    private long now;
    private long sameTimeLimit;
    private int callbackDepth;
    private boolean stopping;
    private LongConsumer sameTimeStatistic;
    private BiConsumer<Action, ScheduledEvent> trace;

    /** An empty calendar of ticks. */
    public Calendar() {
        this(Clock.TICKS);
    }

    /** An empty calendar with this kind of time. */
    public Calendar(Clock clock) {
        super(clock);
        this.clock = clock;
    }

    /** The program's shared calendar. If none is set, this makes one of ticks. */
    public static synchronized Calendar getInstance() {
        if (instance == null) instance = new Calendar();
        return instance;
    }

    /** Sets the shared calendar, or with null forgets it. The one before stays open. */
    public static synchronized void setInstance(Calendar calendar) {
        instance = calendar;
    }

    /** Whether there is a shared calendar. */
    public static synchronized boolean hasInstance() {
        return instance != null;
    }

    /** The kind of time. */
    public final Clock getClock() {
        return clock;
    }

    /** The present time. */
    public PointInTime getSystemTime() {
        handle();
        return new PointInTime(clock, now);
    }

    /** The present time of a calendar of ticks. */
    public long now() {
        handle();
        if (f64) throw new IllegalStateException("an F64 calendar has no ticks");
        return now;
    }

    /** The present time, on either clock. */
    public double nowDouble() {
        handle();
        return f64 ? Double.longBitsToDouble(now) : now;
    }

    /** The number of pending events. */
    public int size() {
        return size0(handle());
    }

    /** Whether any event is pending. */
    public boolean isEventAvailable() {
        return size() > 0;
    }

    /** Posts an event behind those of the same time and priority. */
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel, PointInTime time,
                                int priority) {
        return post(process, cancel, AT, clock.bits(time), priority);
    }

    /** The same, with priority 0. */
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel,
                                PointInTime time) {
        return postEvent(process, cancel, time, 0);
    }

    /** Posts an event behind those of the same time and priority. */
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel, long time,
                                long priority) {
        return post(process, cancel, AT, clock.bits(time), priority);
    }

    /** The same, with priority 0. */
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel, long time) {
        return postEvent(process, cancel, time, 0);
    }

    /** Posts an event behind those of the same time and priority. */
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel, double time,
                                long priority) {
        return post(process, cancel, AT, clock.bits(time), priority);
    }

    /** The same, with priority 0. */
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel, double time) {
        return postEvent(process, cancel, time, 0);
    }

    /** Posts an event this long from now. */
    public EventToken postEventIn(CalendarCallback process, CalendarCallback cancel, long delay,
                                  long priority) {
        return post(process, cancel, IN, clock.bits(delay), priority);
    }

    /** The same, with priority 0. */
    public EventToken postEventIn(CalendarCallback process, CalendarCallback cancel, long delay) {
        return postEventIn(process, cancel, delay, 0);
    }

    /** Posts an event this long from now. */
    public EventToken postEventIn(CalendarCallback process, CalendarCallback cancel, double delay,
                                  long priority) {
        return post(process, cancel, IN, clock.bits(delay), priority);
    }

    /** The same, with priority 0. */
    public EventToken postEventIn(CalendarCallback process, CalendarCallback cancel, double delay) {
        return postEventIn(process, cancel, delay, 0);
    }

    /** Posts an event ahead of those of the same time and priority. */
    public EventToken postEventAhead(CalendarCallback process, CalendarCallback cancel, long time,
                                     long priority) {
        return post(process, cancel, AHEAD, clock.bits(time), priority);
    }

    /** Posts an event ahead of those of the same time and priority. */
    public EventToken postEventAhead(CalendarCallback process, CalendarCallback cancel, double time,
                                     long priority) {
        return post(process, cancel, AHEAD, clock.bits(time), priority);
    }

    /** The next event, or null. An earlier one may still be posted. */
    public ScheduledEvent peekNextEvent() {
        return describe(Status.index(peek0(handle(), mailbox)));
    }

    /** The next event's time, or null. */
    public PointInTime peekNextEventTime() {
        ScheduledEvent next = peekNextEvent();
        return next == null ? null : next.time();
    }

    /** A copy of the first {@code most} pending events, in running order. */
    public List<ScheduledEvent> events(int most) {
        List<ScheduledEvent> events = new ArrayList<>();
        for (long token : tokens(most)) events.add(describe(find(token)));
        return events;
    }

    /** Cancels the events now pending, in running order. What their callbacks post stays. */
    public void cancelAllEvents() {
        for (long token : tokens(Integer.MAX_VALUE)) cancel(token);
    }

    /** As {@link #cancelAllEvents}, for those that match. */
    public void cancelIf(Predicate<? super ScheduledEvent> matches) {
        Objects.requireNonNull(matches);
        for (long token : tokens(Integer.MAX_VALUE)) {
            ScheduledEvent event = describe(find(token));
            if (event != null)
                callBack(() -> {
                    if (matches.test(event)) cancel(token);
                });
        }
    }

    /** Runs the next event. Throws {@link NoSuchElementException} if there is none. */
    public void processNextEvent() {
        requireIdle();
        if (!process(clock.latest(), 0)) throw new NoSuchElementException("no event is pending");
    }

    /**
     * Takes the next event and moves the clock, but calls neither callback. Null if there is none.
     */
    public ScheduledEvent popNextEvent() {
        return pop(clock.latest());
    }

    /** As {@link #popNextEvent}, if it is due by this time. If not, the clock stays. */
    public ScheduledEvent popNextEventUntil(PointInTime time) {
        return pop(clock.bits(time));
    }

    /** Runs events until none is left. */
    public Outcome run() {
        return run(clock.latest(), 0, Long.MAX_VALUE);
    }

    /** Runs at most this many events. */
    public Outcome runAtMost(long count) {
        return run(clock.latest(), 0, Status.notNegative(count));
    }

    /** Runs the events up to and at this time, and leaves the clock there. */
    public Outcome runUntil(PointInTime time) {
        return runTo(clock.bits(time), true);
    }

    /** Runs the events up to and at this time, and leaves the clock there. */
    public Outcome runUntil(long time) {
        return runTo(clock.bits(time), true);
    }

    /** Runs the events up to and at this time, and leaves the clock there. */
    public Outcome runUntil(double time) {
        return runTo(clock.bits(time), true);
    }

    /** Runs the events before this time, and leaves the clock there. */
    public Outcome runBefore(PointInTime time) {
        return runTo(clock.bits(time), false);
    }

    /** Runs the events before this time, and leaves the clock there. */
    public Outcome runBefore(long time) {
        return runTo(clock.bits(time), false);
    }

    /** Runs the events before this time, and leaves the clock there. */
    public Outcome runBefore(double time) {
        return runTo(clock.bits(time), false);
    }

    /** Moves the clock, which may reach a pending event's time but not pass it. */
    public void advanceTo(PointInTime time) {
        advance(clock.bits(time));
    }

    /** Moves the clock, which may reach a pending event's time but not pass it. */
    public void advanceTo(long time) {
        advance(clock.bits(time));
    }

    /** Moves the clock, which may reach a pending event's time but not pass it. */
    public void advanceTo(double time) {
        advance(clock.bits(time));
    }

    /** Ends the run after the present event. Has no effect outside a run. */
    public void stop() {
        handle();
        stopping = true;
    }

    /**
     * Makes a run throw {@link LivelockException} rather than take more than this many events at
     * one time. The next event stays pending. 0 is no limit.
     */
    public void setSameTimeLimit(long limit) {
        handle();
        sameTimeLimit = Status.notNegative(limit);
    }

    /**
     * Feeds this, unless it is null, the number of events taken at each time that had any, once
     * the clock has left that time.
     */
    public void setSameTimeEventStatistic(LongConsumer statistic) {
        handle();
        sameTimeStatistic = statistic;
    }

    /** The number of events taken so far at the present time. */
    public long concurrentEvents() {
        return concurrentEvents0(handle());
    }

    /** How many events shared their time. */
    public SameTimeStats sameTimeStats() {
        long[] counts = new long[3];
        sameTimeStats0(handle(), counts);
        return new SameTimeStats(counts[0], counts[1], counts[2]);
    }

    /** Switches the fingerprint on, starting it from 0, or off. */
    public void setFingerprint(boolean on) {
        setFingerprint0(handle(), on);
    }

    /** A hash of the times and priorities of the events taken, as in every binding; 0 while off. */
    public long fingerprint() {
        return fingerprint0(handle());
    }

    /** Sets a hook that is told what has just been done to an event, or with null removes it. */
    public void setTrace(BiConsumer<Action, ScheduledEvent> hook) {
        handle();
        trace = hook;
    }

    /**
     * Starts the next replication: drops every event, calling no callback, and zeroes the clock
     * and statistics. Lists tied to this calendar keep their entities, whose waits start again.
     */
    public void reset() {
        requireIdle();
        long finished = countToFeed();
        Status.check(reset0(handle()));
        callbacks.clear();
        now = 0;
        feed(finished);
    }

    /** Makes room for this many more events. */
    public void reserve(int additional) {
        Status.check(reserve0(handle(), (int)Status.notNegative(additional)));
    }

    /** Gives back memory that the pending events do not need. */
    public void shrinkToFit() {
        Status.check(shrinkToFit0(handle()));
        callbacks.settle();
        callbacks.trim();
    }

    private EventToken post(CalendarCallback process, CalendarCallback cancel, int where, long time,
                            long priority) {
        long handle = handle();
        int slot = callbacks.add(process, cancel);
        long token = post0(handle, mailbox, f64, where, time, priority, slot);
        if (token == 0) {
            callbacks.remove(slot);
            throw Status.exception(refusal());
        }
        if (trace != null) report(Action.POST, describe(find(token)));
        return new EventToken(this, token);
    }

    /** The slot of a pending event, or -1. */
    final int find(long token) {
        return Status.index(get0(handle(), mailbox, token));
    }

    /** The event that the last native call found in this slot, or null for -1. */
    final ScheduledEvent describe(int slot) {
        if (slot < 0) return null;
        return new ScheduledEvent(new EventToken(this, foundToken()),
                                  new PointInTime(clock, foundTime()), foundPriority(),
                                  callbacks.first(slot), callbacks.second(slot));
    }

    final boolean cancel(long token) {
        int slot = Status.index(cancel0(handle(), mailbox, token));
        if (slot < 0) return false;
        ScheduledEvent traced = trace == null ? null : describe(slot);
        CalendarCallback cancel = callbacks.second(slot);
        callbacks.remove(slot);
        report(Action.CANCEL, traced);
        callBack(cancel);
        return true;
    }

    final boolean reschedule(long token, long time) {
        return moved(token, reschedule0(handle(), f64, token, time));
    }

    final boolean setPriority(long token, long priority) {
        return moved(token, setPriority0(handle(), token, priority));
    }

    private boolean moved(long token, int status) {
        if (!Status.found(status)) return false;
        if (trace != null) report(Action.RESCHEDULE, describe(find(token)));
        return true;
    }

    private long[] tokens(int most) {
        long[] tokens = new long[(int)Math.min(Status.notNegative(most), size0(handle()))];
        Status.check(tokens0(handle(), tokens));
        return tokens;
    }

    private Outcome runTo(long end, boolean inclusive) {
        requireIdle();
        if (end < now) throw Status.exception(Status.TIME_IN_PAST);
        return run(inclusive ? end : end - 1, end, Long.MAX_VALUE);
    }

    private Outcome run(long last, long end, long budget) {
        requireIdle();
        stopping = false;
        for (long left = budget; left > 0 && last >= now && process(last, sameTimeLimit); left--) {
            if (stopping) return Outcome.STOPPED;
        }
        if (end > now) advance(end);
        return Outcome.DONE;
    }

    /** Runs the next event, if it is due by {@code last}. */
    private boolean process(long last, long limit) {
        if (trace != null || sameTimeStatistic != null)
            return takeWatched(last, limit, true) != null;
        int slot = take(last, limit);
        if (slot < 0) return false;
        now = foundTime();
        callbacks.removeSoon(slot);
        try {
            callBack(callbacks.first(slot));
        } finally {
            callbacks.settle();
        }
        return true;
    }

    /** The slot of the event taken, or -1. */
    private int take(long last, long limit) {
        int slot = Status.index(take0(handle(), mailbox, f64, last, limit));
        // One at a time, each callback's cache misses would be waited for. Together they overlap.
        for (int i = 0, hints = hints(); i < hints; i++) callbacks.warm(hinted(i));
        return slot;
    }

    private ScheduledEvent pop(long last) {
        requireIdle();
        return takeWatched(last, 0, false);
    }

    private ScheduledEvent takeWatched(long last, long limit, boolean process) {
        long finished = countToFeed();
        int slot = take(last, limit);
        if (slot < 0) return null;
        ScheduledEvent event = describe(slot);
        callbacks.remove(slot);
        if (foundTime() == now) finished = 0;
        now = foundTime();
        try {
            feed(finished);
            report(Action.RUN, event);
        } finally {
            // An observer's exception must not lose the event.
            if (process) callBack(event.process());
        }
        return event;
    }

    private void advance(long time) {
        requireIdle();
        long finished = time > now ? countToFeed() : 0;
        Status.check(advanceTo0(handle(), f64, time));
        now = time;
        feed(finished);
    }

    private long countToFeed() {
        return sameTimeStatistic == null ? 0 : concurrentEvents0(handle());
    }

    private void feed(long count) {
        if (count > 0) callBack(() -> sameTimeStatistic.accept(count));
    }

    private void report(Action action, ScheduledEvent event) {
        if (trace != null) callBack(() -> trace.accept(action, event));
    }

    private void callBack(CalendarCallback callback) {
        if (callback == null) return;
        callbackDepth++;
        try {
            callback.execute();
        } finally {
            callbackDepth--;
        }
    }

    @Override
    final void requireIdle() {
        handle();
        if (callbackDepth > 0) throw Status.exception(Status.BUSY);
    }

    @Override
    final void forget() {
        callbacks.clear();
        callbacks.trim();
    }
}
