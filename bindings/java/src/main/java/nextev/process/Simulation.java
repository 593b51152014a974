package nextev.process;

import java.util.Objects;
import nextev.Calendar;

/**
 * A calendar that runs processes. A process is a {@link Runnable}, and a wait is an ordinary call
 * that blocks it. Whatever is spawned or woken runs at the present time, behind the events that are
 * pending then. A wait that can succeed at once, with nobody ahead of it, does not block. Waiting
 * outside a process of this simulation throws {@link IllegalStateException}, and a negative length
 * or patience throws {@link nextev.TimeInconsistencyException}.
 *
 * <p>Each process has a thread, which is virtual from Java 21 on. Only one process or event runs at
 * a time, so a model needs no locks, and its results never depend on how threads are scheduled. An
 * event may run on another thread than the one that called the run.
 *
 * <p>An exception that leaves a process ends it, and comes out of the run, which can be called
 * again. Interrupting the thread that called a run stops it, and leaves the flag set. A process or
 * an event cannot run or reset its simulation.
 *
 * <p>Close a simulation when you are done with it. Its threads never keep the JVM from exiting, but
 * until then they keep the whole model in memory.
 */
public final class Simulation implements AutoCloseable {
    final Scheduler scheduler = new Scheduler();

    /**
     * A simulation at time 0.
     *
     * @throws OutOfMemoryError if the heap is nearly full
     */
    public Simulation() {}

    /**
     * {@return its calendar, for events, levels and lists} That has {@link nextev.Clock#F64}, and
     * the events of processes have priority 0. A process whose event is cancelled is cancelled too.
     * Running, stopping, resetting or closing the calendar does the same as here, and popping an
     * event is refused. Interrupting the caller's thread always stops a run. A trace hook hears of
     * a process's event after the wait has ended, and before the process goes on.
     */
    public Calendar calendar() {
        return scheduler.calendar;
    }

    /** {@return the present time} */
    public double now() {
        return scheduler.now();
    }

    /**
     * Starts a process at the present time, behind the events that are pending now.
     *
     * @param body all that the process does
     * @return its handle
     * @throws OutOfMemoryError if the JVM gives no more threads, or the heap is nearly full;
     *         nothing has changed then
     */
    public SimProcess spawn(Runnable body) {
        return new SimProcess(scheduler.spawn(Objects.requireNonNull(body, "the body is null")));
    }

    /**
     * Waits for a length of time. With 0, it lets the events that are due now run first.
     *
     * @param length how long
     * @return why the wait ended
     */
    public Wake hold(double length) {
        return new Hold(scheduler, length).await(Wait.ENDLESS);
    }

    /**
     * Runs until no event is left, even if processes are still {@linkplain #blocked blocked}.
     *
     * @return how the run ended
     */
    public Calendar.Outcome run() {
        return calendar().run();
    }

    /**
     * Runs the events up to and at a time, and leaves the clock there.
     *
     * @param time the time
     * @return how the run ended
     */
    public Calendar.Outcome runUntil(double time) {
        return calendar().runUntil(time);
    }

    /**
     * Runs the events before a time, and leaves the clock there.
     *
     * @param time the time
     * @return how the run ended
     */
    public Calendar.Outcome runBefore(double time) {
        return calendar().runBefore(time);
    }

    /**
     * Runs a limited number of events.
     *
     * @param count how many at most
     * @return how the run ended
     */
    public Calendar.Outcome runAtMost(long count) {
        return calendar().runAtMost(count);
    }

    /**
     * Runs the next event.
     *
     * @return whether there was one
     */
    public boolean step() {
        boolean[] hasEvent = new boolean[1];
        scheduler.drive(() -> hasEvent[0] = scheduler.calendar.stepItself());
        return hasEvent[0];
    }

    /**
     * Ends the run once the present process waits, or the present event ends. Any thread may call
     * it. It has no effect outside a run.
     */
    public void stop() {
        calendar().stop();
    }

    /** {@return the number of processes that have not ended} */
    public int processes() {
        scheduler.requireOpen();
        return scheduler.living.size();
    }

    /**
     * {@return the number of processes that wait, other than in a hold or at the work of a use}
     * After a run that ran out of events, they are the ones that nothing will wake. It looks at
     * every process.
     */
    public int blocked() {
        return WaitReport.blockedWaits(scheduler).size();
    }

    /**
     * {@return why a model is stuck} For each line of the source at which processes are {@linkplain
     * #blocked blocked}, it tells how many they are, since when the first has been, and what they
     * wait for. It also tells of guards that are still held, though their process has ended and
     * none has taken them over. It is empty if there is neither. The text is for people to read,
     * and its wording may change.
     */
    public String reportWaits() {
        return WaitReport.of(scheduler);
    }

    /**
     * Starts afresh the statistics of all its servers, conditions, containers and stores, as after
     * a warm-up. It does not reach a tally, a level, a list or a resource.
     */
    public void resetStats() {
        scheduler.requireOpen();
        scheduler.change(() -> scheduler.waitables.all().forEach(Waitable::restartStats));
    }

    /**
     * Cancels every process, the newest first, drops every event, and sets the clock to 0. Servers,
     * lines and stores are emptied, and containers get their first amounts. An exception that
     * leaves a process meanwhile comes out once all that is done.
     */
    public void reset() {
        calendar().reset();
    }

    /**
     * As {@link #reset}, but the clock starts at a time that may be negative.
     *
     * @param time the time
     */
    public void resetTo(double time) {
        calendar().resetTo(time);
    }

    /**
     * Cancels every process, as {@link #reset} does, and closes the calendar and all the servers,
     * conditions, containers and stores. Read their statistics first.
     *
     * <p>During a run, it stops the run, which closes everything before it returns. A process that
     * calls it runs on to its next wait.
     */
    @Override
    public void close() {
        scheduler.close();
    }
}
