package nextev;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import nextev.internal.Calendars;
import nextev.internal.Native;
import nextev.internal.Status;

/**
 * A clock and its pending events, which run by time, then higher priority, then posting order. This
 * is what a {@link Calendar} and a {@link ValueCalendar} have in common.
 *
 * <p>A callback may do anything with its calendar but take events, move the clock, reset or close
 * it, which throw {@link IllegalStateException}. While it waits, another thread may do the same. A
 * time in the past throws {@link TimeInconsistencyException}; {@link Clock} says which other times
 * are refused. A refused call changes nothing.
 *
 * @param <E> what is shown of an event
 */
public abstract class BasicCalendar<E> implements NativeObject {
    static {
        Calendars.open(new CalendarAccess());
    }

    final Pending<E> pending;
    final Timeline<E> timeline;

    BasicCalendar(Clock clock, Pending.Describer<E> describer) {
        pending = new Pending<>(clock, describer);
        timeline = new Timeline<>(pending);
    }

    /** {@return the kind of time} */
    public final Clock getClock() {
        return pending.clock;
    }

    /** {@return the present time} */
    public PointInTime getSystemTime() {
        return new PointInTime(pending.clock, present());
    }

    /** {@return the present time of a calendar of ticks} */
    public long now() {
        return new PointInTime(pending.clock, present()).ticks();
    }

    /** {@return the present time, on either clock} */
    public double nowDouble() {
        return new PointInTime(pending.clock, present()).toDouble();
    }

    /** {@return the number of pending events} */
    public int size() {
        pending.handle.requireOpen();
        return pending.slots.size();
    }

    /** {@return the number of pending events that are not passive} */
    public int activeSize() {
        return pending.handle.call(Native::activeSize);
    }

    /** {@return whether any event is pending} */
    public boolean isEventAvailable() {
        return size() > 0;
    }

    /**
     * {@return a copy of the first pending events, in running order}
     *
     * @param most how many at most
     */
    public List<E> events(int most) {
        List<E> events = new ArrayList<>();
        for (long token : pending.tokens(most)) events.add(pending.get(token));
        return events;
    }

    /**
     * Reads the pending events lazily, with no copy and no sort. The calendar may change on the
     * way: an event that stays pending is read exactly once, unless {@link #shrinkToFit} is called.
     *
     * @return the events, in no promised order but the same for the same calls
     */
    public Iterable<E> scan() {
        pending.handle.requireOpen();
        return pending::scan;
    }

    /** {@return the events of {@link #scan} as a lazy stream} */
    public Stream<E> stream() {
        return StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(pending.scan(), Spliterator.NONNULL), false);
    }

    /** Cancels the events now pending, in running order. What their callbacks post stays. */
    public void cancelAllEvents() {
        for (long token : pending.tokens(Integer.MAX_VALUE)) pending.cancel(token);
    }

    /**
     * As {@link #cancelAllEvents}, for those that match.
     *
     * @param matches is asked just before each
     */
    public void cancelIf(Predicate<? super E> matches) {
        Objects.requireNonNull(matches);
        for (long token : pending.tokens(Integer.MAX_VALUE)) {
            E event = pending.get(token);
            if (event != null)
                pending.callBack(() -> {
                    if (matches.test(event)) pending.cancel(token);
                });
        }
    }

    /**
     * Moves the clock, which may reach a pending event's time but not pass it.
     *
     * @param time the time; one made from seconds counts picoseconds, even on an F64 clock
     */
    public void advanceTo(PointInTime time) {
        timeline.advance(pending.bits(time), false);
    }

    /**
     * As {@link #advanceTo(PointInTime)}.
     *
     * @param time the time
     */
    public void advanceTo(long time) {
        timeline.advance(pending.bits(time), false);
    }

    /**
     * As {@link #advanceTo(PointInTime)}.
     *
     * @param time the time
     */
    public void advanceTo(double time) {
        timeline.advance(pending.bits(time), false);
    }

    /**
     * Starts afresh: drops every event, calling no callback, and zeroes the clock and
     * statistics. Lines and resources that take their time from this calendar keep their entities,
     * whose times start again, so reset them too.
     */
    public void reset() {
        timeline.resetTo(0);
    }

    /**
     * As {@link #reset}, but the clock starts at a time that may be negative.
     *
     * @param time the time
     */
    public void resetTo(long time) {
        timeline.resetTo(pending.bits(time));
    }

    /**
     * As {@link #resetTo(long)}.
     *
     * @param time the time
     */
    public void resetTo(double time) {
        timeline.resetTo(pending.bits(time));
    }

    /**
     * Feeds a statistic the number of events taken at each time that had any, once the clock has
     * left that time. IKR SimLib also feeds it a 0 first, unless an event runs at time 0.
     *
     * @param statistic what to feed, or null
     */
    public void setSameTimeEventStatistic(LongConsumer statistic) {
        pending.handle.run(held -> timeline.sameTimeStatistic = statistic);
    }

    /** {@return the number of events taken so far at the present time} */
    public long concurrentEvents() {
        return pending.handle.call(Native::concurrentEvents);
    }

    /** {@return how many events shared their time} */
    public Calendar.SameTimeStats sameTimeStats() {
        long[] counts = new long[3];
        pending.handle.run(held -> Native.sameTimeStats(held, counts));
        return new Calendar.SameTimeStats(counts[0], counts[1], counts[2]);
    }

    /**
     * Switches the fingerprint on, starting it from 0, or off.
     *
     * @param on whether to
     */
    public void setFingerprint(boolean on) {
        pending.handle.run(held -> Native.setFingerprint(held, on));
    }

    /**
     * {@return a hash of the times and priorities of the events taken, as in every binding; 0 while
     * off}
     */
    public long fingerprint() {
        return pending.handle.call(Native::fingerprint);
    }

    /**
     * Sets a hook that is told what has just been done to an event. If the hook throws, what it was
     * told of stands, and an event that was taken by a run still runs before the exception comes
     * out.
     *
     * @param hook what to tell, or null
     */
    public void setTrace(BiConsumer<Calendar.Action, E> hook) {
        Calendar.Action[] actions = Calendar.Action.values();
        BiConsumer<Pending.Action, E> told =
                hook == null ? null
                             : (action, event) -> hook.accept(actions[action.ordinal()], event);
        pending.handle.run(held -> pending.trace = told);
    }

    /**
     * Makes room for more events.
     *
     * @param additional how many
     */
    public void reserve(int additional) {
        pending.handle.run(
                held -> Status.check(Native.reserve(held, Status.notNegative(additional))));
    }

    /** Gives back memory that the pending events do not need. */
    public void shrinkToFit() {
        pending.handle.run(held -> {
            Status.check(Native.shrinkToFit(held));
            pending.slots.trim();
        });
    }

    @Override
    public void close() {
        closeAfter(timeline::requireIdle);
    }

    final void closeAfter(Runnable check) {
        pending.handle.close(() -> {
            check.run();
            pending.slots.clear();
            pending.slots.trim();
        });
    }

    /** {@return the present time and the number of pending events} */
    @Override
    public String toString() {
        return pending.handle.describe(
                this instanceof Calendar ? "Calendar" : "ValueCalendar",
                () -> "now=" + pending.times.text(present()) + ", pending=" + pending.slots.size());
    }

    private long present() {
        pending.handle.requireOpen();
        return pending.now;
    }
}
