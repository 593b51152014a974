package nextev.process;

import nextev.internal.Status;
import nextev.study.Discipline;
import nextev.study.QueueStats;
import nextev.study.ResourceStats;

/**
 * Identical servers, and a line of processes that wait for them.
 *
 * <p>The line is strict, so nobody is served while the first in it does not fit. A holder that is
 * evicted loses all its servers. If it had them by {@link #use}, it goes back to the line. If it
 * had them by {@link #acquire}, it leaves, and its present wait ends with {@link Wake#PREEMPTED},
 * whatever that is for. If it is not waiting just then, its next wait ends so, unless it has
 * released the guard by then.
 *
 * <p>A reset of the simulation keeps the number on duty and the line's limit.
 */
public final class Servers {
    private static final Request USUAL = new Request();

    final ServersState state;

    /**
     * Idle servers, and an empty first-come line with no limit.
     *
     * @param simulation whose processes may use them
     * @param count how many are on duty
     */
    public Servers(Simulation simulation, int count) {
        this(simulation, count, Discipline.FIFO);
    }

    /**
     * Idle servers, and an empty line with no limit.
     *
     * @param simulation whose processes may use them
     * @param count how many are on duty
     * @param discipline the order among requests of one priority
     */
    public Servers(Simulation simulation, int count, Discipline discipline) {
        state = new ServersState(simulation.scheduler, count, discipline);
    }

    /**
     * Waits for a server, works with it, and releases it.
     *
     * <p>If it is evicted, it goes back to the line ahead of the others of its priority, even if
     * that is full, and does the rest of its work when it is served again. The process is not told.
     * An interrupt ends it early, and so does the loss of servers that the process holds by a
     * guard.
     *
     * @param length how long the work takes
     * @return what came of it
     */
    public UseResult use(double length) {
        return use(length, USUAL);
    }

    /**
     * As {@link #use(double)}, with options.
     *
     * @param length how long the work takes
     * @param request the options, whose patience covers only the first wait in line
     * @return what came of it
     */
    public UseResult use(double length, Request request) {
        return new Use(state, request, length).awaitResult();
    }

    /**
     * Waits for a server. A full line answers {@link Wake#REFUSED}.
     *
     * @return a guard, which holds the server if the wait succeeded
     */
    public Guard acquire() {
        return acquire(USUAL);
    }

    /**
     * As {@link #acquire()}, with options. A request for more servers than are on duty waits for
     * {@link #setServers}.
     *
     * @param request the options
     * @return a guard, which holds the servers if the wait succeeded
     */
    public Guard acquire(Request request) {
        return new Acquire(state, request).awaitGuard();
    }

    /**
     * Sets the number on duty, as a new shift or a repair does. If that is fewer than are busy, the
     * holders finish their work.
     *
     * @param count 0 or more
     */
    public void setServers(int count) {
        state.change(() -> state.setOnDuty(count, false));
    }

    /** Takes all the servers off duty, and evicts their holders. */
    public void breakDown() {
        breakDown(0);
    }

    /**
     * Sets the number on duty, and evicts the weakest holders until the rest fit.
     *
     * @param working 0 or more
     */
    public void breakDown(int working) {
        state.change(() -> state.setOnDuty(working, true));
    }

    /**
     * Gives a new priority to a process's requests here, whether they wait or hold. One that waits
     * moves as if it had just arrived, and its wait runs on. Nobody is evicted.
     *
     * @param process whose requests
     * @param priority the higher is served first
     * @return whether the process has a request here
     */
    public boolean setPriority(SimProcess process, double priority) {
        Status.priority(priority);
        boolean[] hasAny = new boolean[1];
        state.change(() -> hasAny[0] = state.setPriority(process.state, priority));
        return hasAny[0];
    }

    /**
     * Sets how many may wait.
     *
     * @param limit 0 for nobody, or {@link nextev.study.Resource#UNLIMITED}, which is the default
     */
    public void setLineLimit(int limit) {
        state.resource.setLineLimit(limit);
    }

    /**
     * Seeds a random line.
     *
     * @param seed any number
     */
    public void setSeed(long seed) {
        state.resource.setSeed(seed);
    }

    /** {@return the number of servers on duty} */
    public int onDuty() {
        return state.onDuty();
    }

    /**
     * {@return the number of servers that are held} After a shift's end, that may be more than are
     * on duty.
     */
    public int busy() {
        return state.resource.busy();
    }

    /** {@return the number of servers that are on duty and not held} */
    public int idle() {
        return state.idle();
    }

    /** {@return the number of requests in line} */
    public int waiting() {
        return state.resource.waiting();
    }

    /** {@return the servers' statistics, utilisation among them} */
    public ResourceStats serverStats() {
        return state.resource.serverStats();
    }

    /**
     * {@return the line's statistics} A wait in line that did not succeed counts as withdrawn. A
     * use that is sent back to the line adds to its length, but has no second wait.
     */
    public QueueStats lineStats() {
        return state.resource.lineStats();
    }

    /** Starts the statistics afresh, as after a warm-up. */
    public void resetStats() {
        state.change(state::zeroStats);
    }

    /**
     * {@return the statistics as two lines of text: headings, then values}
     *
     * @param title what the second line starts with
     */
    public String report(String title) {
        return state.resource.report(title);
    }
}
