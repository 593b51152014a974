package nextev.process;

import nextev.TimeInconsistencyException;

/** One wait of one process. */
abstract class Wait {
    static final double ENDLESS = Double.POSITIVE_INFINITY;

    final Scheduler scheduler;
    final ProcessState process;
    /** Null until it is over. */
    private Wake why;
    /** When it got in line. It is NaN for a hold, and for a use while that works. */
    private double blockedSince = Double.NaN;

    /** A wait of the process that calls this. */
    Wait(Scheduler scheduler) {
        this.scheduler = scheduler;
        process = scheduler.waiter();
    }

    /** Either ends the wait with {@link #endAtOnce}, or puts it in a line. */
    abstract void start();

    /** Gives up whatever {@link #start} took, such as a place in line. It is over by then. */
    abstract void leave();

    /** What it waits for, as {@link Simulation#reportWaits} tells it. */
    abstract String subject();

    /** Says how it ends, now that its process's event is due. */
    Wake outcomeOfTimer() {
        return Wake.TIMED_OUT;
    }

    /** Starts the wait, and returns once it is over. */
    final Wake await(double patience) {
        checkedLength("patience", patience);
        if (process.hasUntold()) {
            endAtOnce(process.takeUntold());
            return why;
        }
        start();
        if (isOver()) return why;
        double deadline = scheduler.now() + patience;
        if (isBlocked() && deadline < ENDLESS) process.postAt(deadline);
        process.suspendIn(this);
        return why;
    }

    /** Its process runs later, in an event of its own. */
    final void end(Wake outcome) {
        if (isOver()) return;
        wakeProcess(outcome);
        leave();
    }

    /** Ends the wait and posts no event. The caller must resume or unwind the process. */
    final void endFor(Stage next, Wake outcome) {
        endAtOnce(outcome);
        process.stopWaiting(next);
        process.cancelEvent();
        leave();
    }

    /** Does as {@link #end}, for a wait that has nothing to give up. */
    final void wakeProcess(Wake outcome) {
        endAtOnce(outcome);
        process.stopWaiting(Stage.READY);
        process.postNow();
    }

    final void endAtOnce(Wake outcome) {
        assert !isOver();
        why = outcome;
    }

    final Wake why() {
        return why;
    }

    final boolean isOver() {
        return why != null;
    }

    final boolean isBlocked() {
        return !Double.isNaN(blockedSince);
    }

    final double blockedSince() {
        return blockedSince;
    }

    final void noteBlocked() {
        blockedSince = scheduler.now();
    }

    final void noteUnblocked() {
        blockedSince = Double.NaN;
    }

    /** Refuses a length of time that is negative or no number. */
    static double checkedLength(String name, double length) {
        if (length >= 0) return length;
        if (Double.isNaN(length)) throw new IllegalArgumentException("the " + name + " is NaN");
        throw new TimeInconsistencyException("the " + name + " " + length +
                                             " is negative; give 0 or more");
    }

    /** Also refuses a hold or a piece of work that would outlast the clock. */
    final double checkedWork(double length) {
        if (scheduler.now() + checkedLength("length", length) < ENDLESS) return length;
        throw new IllegalArgumentException(
                "the length " + length +
                " passes the latest time; to wait for ever, await a Condition");
    }
}
