package nextev;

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

    /**
     * Runs the events up to {@code last}, and then moves the clock to {@code end}, if there is
     * one.
     */
    private boolean run(long last, Long end, long budget, boolean needsActive) {
        timeline.beginRun(() -> {
            if (end != null && times.isBefore(end, pending.now))
                throw new TimeInconsistencyException(times.inPast(end, pending.now));
            stopping = false;
        });
        try {
            boolean anyDue = !times.isBefore(last, pending.now);
            for (long left = budget; !mustStop(); left--) {
                if (left == 0 || (needsActive && pending.hasPassive && allPassive())) return true;
                if (anyDue && timeline.process(last, sameTimeLimit, true)) continue;
                if (end != null) timeline.advance(end, true);
                return true;
            }
            return false;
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
