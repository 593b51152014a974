package nextev;

import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import nextev.internal.Native;
import nextev.internal.Status;
import nextev.internal.Times;

/** Run control: when a run ends, and where that leaves the clock. Each says whether it was done. */
final class Runs {
    private final Pending<?> pending;
    private final Timeline<?> timeline;
    private final Times times;
    volatile boolean stopping;
    volatile boolean interrupted;
    boolean interruptible;
    long sameTimeLimit;
    /** Null unless a simulation owns the calendar. */
    BooleanSupplier ownersStop;

    // The limits of the run that is under way. Outside one, no event is left to it.
    private long last;
    private long eventsLeft;
    private boolean needsActive;

    Runs(Pending<?> pending, Timeline<?> timeline) {
        this.pending = pending;
        this.timeline = timeline;
        times = pending.times;
    }

    boolean all() {
        return run(times.latest(), null, Long.MAX_VALUE, true);
    }

    boolean atMost(long count) {
        return run(times.latest(), null, Status.notNegative(count), false);
    }

    boolean until(long end) {
        return run(end, end, Long.MAX_VALUE, false);
    }

    boolean before(long end) {
        return run(times.justBefore(end), end, Long.MAX_VALUE, false);
    }

    /** See {@link nextev.internal.Calendars#runNextIf}. */
    void runNextIf(Predicate<Object> suits) {
        if (timeline.isWatched() || interrupted || wantsStop() || isAtItsLimit()) return;
        if (suits.test(timeline.peekFirstObject())) runNext();
    }

    /**
     * Runs the events up to {@code lastTime}, and then moves the clock to {@code end}, if there is
     * one.
     */
    private boolean run(long lastTime, Long end, long budget, boolean endsWhenPassive) {
        timeline.beginRun(() -> {
            if (end != null && times.isBefore(end, pending.now))
                throw new TimeInconsistencyException(times.inPast(end, pending.now));
            stopping = false;
        });
        last = lastTime;
        eventsLeft = budget;
        needsActive = endsWhenPassive;
        try {
            boolean anyDue = !times.isBefore(last, pending.now);
            while (!takeInterrupt() && !wantsStop()) {
                if (isAtItsLimit()) return true;
                if (anyDue && runNext()) continue;
                if (end != null) timeline.advance(end, true);
                return true;
            }
            return false;
        } finally {
            eventsLeft = 0;
            timeline.endRun();
        }
    }

    /** Says whether one was due. */
    private boolean runNext() {
        eventsLeft--;
        return timeline.process(last, sameTimeLimit, true);
    }

    private boolean isAtItsLimit() {
        return eventsLeft == 0 || (needsActive && pending.hasPassive && allPassive());
    }

    private boolean takeInterrupt() {
        if (!interrupted) return false;
        interrupted = false;
        return true;
    }

    private boolean wantsStop() {
        if (stopping) return true;
        if (ownersStop != null) return ownersStop.getAsBoolean();
        return interruptible && Thread.currentThread().isInterrupted();
    }

    private boolean allPassive() {
        long held = pending.handle.reenter();
        try {
            return Native.activeSize(held) == 0;
        } finally {
            pending.handle.exit();
        }
    }
}
