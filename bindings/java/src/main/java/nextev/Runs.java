package nextev;

import nextev.Calendar.Outcome;
import nextev.internal.Native;
import nextev.internal.Status;
import nextev.internal.Times;

/** Run control: when a run ends, and where that leaves the clock. */
final class Runs {
    private final Pending<?> pending;
    private final Timeline<?> timeline;
    private final Clock clock;
    volatile boolean stopping;
    volatile boolean interrupted;
    boolean interruptible;
    long sameTimeLimit;

    Runs(Pending<?> pending, Timeline<?> timeline) {
        this.pending = pending;
        this.timeline = timeline;
        clock = pending.clock;
    }

    Outcome all() {
        return run(Times.latest(clock), null, Long.MAX_VALUE, true);
    }

    Outcome atMost(long count) {
        return run(Times.latest(clock), null, Status.notNegative(count), false);
    }

    Outcome until(long end) {
        return run(end, end, Long.MAX_VALUE, false);
    }

    Outcome before(long end) {
        return run(Times.justBefore(clock, end), end, Long.MAX_VALUE, false);
    }

    /**
     * Runs the events up to {@code last}, and then moves the clock to {@code end}, if there is
     * one.
     */
    private Outcome run(long last, Long end, long budget, boolean needsActive) {
        timeline.beginRun(() -> {
            if (end != null && Times.isBefore(clock, end, pending.now))
                throw Times.inPast(clock, end, pending.now);
            stopping = false;
        });
        try {
            boolean anyDue = !Times.isBefore(clock, last, pending.now);
            for (long left = budget; !mustStop(); left--) {
                if (left == 0 || (needsActive && pending.hasPassive && allPassive()))
                    return Outcome.DONE;
                if (anyDue && timeline.process(last, sameTimeLimit, true)) continue;
                if (end != null) timeline.advance(end, true);
                return Outcome.DONE;
            }
            return Outcome.STOPPED;
        } finally {
            timeline.endRun();
        }
    }

    private boolean mustStop() {
        if (interrupted) {
            interrupted = false;
            return true;
        }
        return stopping || (interruptible && Thread.currentThread().isInterrupted());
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
