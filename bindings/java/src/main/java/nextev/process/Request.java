package nextev.process;

import nextev.internal.Status;

/**
 * The options of {@link Servers#use} and {@link Servers#acquire}. A request never changes, so each
 * option gives a new one, as in {@code new Request().priority(1).patience(5)}.
 */
public final class Request {
    final double priority;
    final int units;
    final double patience;
    final boolean preempts;

    /** A request for one server, with priority 0 and endless patience, that evicts nobody. */
    public Request() {
        this(0, 1, Wait.ENDLESS, false);
    }

    private Request(double priority, int units, double patience, boolean preempts) {
        this.priority = priority;
        this.units = units;
        this.patience = patience;
        this.preempts = preempts;
    }

    /**
     * {@return a request with this priority}
     *
     * @param priority the higher is served first
     */
    public Request priority(double priority) {
        return new Request(Status.priority(priority), units, patience, preempts);
    }

    /**
     * {@return a request for this many servers} They are given, and released, all together.
     *
     * @param units 1 or more
     */
    public Request units(int units) {
        return new Request(priority, Status.units(units), patience, preempts);
    }

    /**
     * {@return a request that gives up}
     *
     * @param patience how long it waits at most
     */
    public Request patience(double patience) {
        return new Request(priority, units, Wait.checkedLength("patience", patience), preempts);
    }

    /**
     * {@return a request that evicts holders of lower priority, the weakest first} They are evicted
     * only if the request is then granted at once. So it must be first in line, and a random line
     * must be empty. Otherwise it waits like any other. The victim may be a guard of the same
     * process.
     */
    public Request preempt() {
        return new Request(priority, units, patience, true);
    }
}
