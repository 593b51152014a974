package nextev.process;

import nextev.Calendar;
import nextev.internal.Calendars;
import nextev.internal.Failures;

/**
 * Passes the turn among a simulation's threads.
 *
 * <p>The <em>driver</em> is the thread that is in the calendar's run. It runs the user's events,
 * and gives the turn to a process whose event is due. When that process waits, it takes the next
 * event itself if that is a process's too, which saves half the switches between threads. Otherwise
 * it gives the turn back.
 */
final class Turns {
    private final Calendar calendar;
    private final TraceHook hook;
    private final Threads threads;

    /** The user's thread that has called the run. */
    private Turn caller;
    private Turn driver;
    /** The process that has the turn, or null. */
    private ProcessState running;
    /** Who waits for the turn to come back: the driver, or whoever unwinds a process. */
    private Turn home;
    private boolean isUnwinding;
    private boolean isTakingNext;
    /** What a process has thrown, for {@link #home} to throw again. */
    private Throwable failure;

    Turns(Calendar calendar, TraceHook hook, Threads threads) {
        this.calendar = calendar;
        this.hook = hook;
        this.threads = threads;
    }

    boolean isCallerInterrupted() {
        // An event that interrupts its own thread means to stop the run too.
        return caller.isInterrupted() || driver.isInterrupted();
    }

    boolean isOnDriver() {
        return Thread.currentThread() == driver.thread;
    }

    /** The process whose thread calls this, or null. */
    ProcessState presentProcess() {
        ProcessState it = running;
        return it != null && it.turn.thread == Thread.currentThread() ? it : null;
    }

    /**
     * Does work that may switch to many processes. A switch between two virtual threads is many
     * times as fast as one with a platform thread, so the work runs on a virtual thread if the JVM
     * has them.
     */
    void drive(Runnable work) {
        caller = new Turn();
        if (!Threads.ARE_VIRTUAL) {
            driver = caller;
            work.run();
            return;
        }
        driver = new Turn(Threads.create("nextev-driver", () -> {
            failure = Headroom.failureOf(work);
            if (Thread.interrupted()) caller.thread.interrupt();
            caller.give();
        }));
        driver.start();
        caller.await();
        threads.noteEnding(driver.thread);
        Throwable thrown = failure;
        failure = null;
        Failures.rethrow(thrown);
    }

    /** From an event: lets a process go on. It throws what leaves any process meanwhile. */
    void resume(ProcessState process) {
        if (isTakingNext) {
            running = process;
            return;
        }
        Throwable fromHook = Failures.of(hook::tell);
        Failures.rethrow(Failures.both(fromHook, visit(process, driver, false)));
    }

    /** Lets a cancelled process end, and throws any exception that leaves it. */
    void unwind(ProcessState process) {
        Failures.rethrow(visit(process, new Turn(), true));
    }

    /** On the process's thread. Returns when it has the turn again. */
    void suspend(ProcessState process) {
        Turn next = nextTurn();
        if (next == process.turn) return;
        passTo(next);
        process.turn.await();
    }

    /** On the thread of a process that has ended. */
    void passOnForGood(Throwable thrown) {
        failure = thrown;
        passTo(nextTurn());
    }

    private Throwable visit(ProcessState process, Turn visitor, boolean unwinds) {
        ProcessState outerRunning = running;
        Turn outerHome = home;
        boolean wasUnwinding = isUnwinding;
        running = process;
        home = visitor;
        isUnwinding = unwinds;
        try {
            process.turn.give();
            visitor.await();
            return failure;
        } finally {
            failure = null;
            running = outerRunning;
            home = outerHome;
            isUnwinding = wasUnwinding;
        }
    }

    /** Who runs next, now that the running process has stopped. */
    private Turn nextTurn() {
        running = null;
        if (failure != null || isUnwinding || hook.hasUntold()) return home;
        try {
            takeNext();
        } catch (Throwable thrown) {
            failure = thrown;
            return home;
        }
        return running == null ? home : running.turn;
    }

    private void passTo(Turn next) {
        try {
            next.give();
        } catch (OutOfMemoryError notStarted) {
            failure = notStarted;
            home.give();
        }
    }

    /** Makes the next event's process the running one, if the run would come to that now. */
    private void takeNext() {
        isTakingNext = true;
        try {
            Calendars.runNextIf(calendar,
                                it -> it instanceof ProcessState next && next.hasPlainEvent());
        } finally {
            isTakingNext = false;
        }
    }
}
