package nextev.process;

import nextev.process.ServerWait.Place;

/**
 * What {@link Servers#acquire} gives. It holds the servers until it is closed, so use it in a
 * {@code try} with resources. A guard that nobody closes stays held, even after its process has
 * ended.
 */
public final class Guard implements AutoCloseable {
    private final Acquire request;
    /** Why it holds nothing, once it can never hold anything again. Otherwise null. */
    private Wake settled;

    Guard(Acquire request) {
        this.request = request;
        if (request.why() != Wake.DONE) settled = request.why();
    }

    /** {@return whether it holds its servers now} */
    public boolean isHeld() {
        return request.place == Place.HOLDING;
    }

    /**
     * {@return why the request ended, or {@link Wake#PREEMPTED} if the servers were taken since} If
     * a reset or a close of the simulation has taken them, it is {@link Wake#REFUSED}.
     */
    public Wake why() {
        if (settled != null) return settled;
        if (request.place == Place.PREEMPTED) return Wake.PREEMPTED;
        return isHeld() ? Wake.DONE : Wake.REFUSED;
    }

    /** Releases the servers now, if it holds any. Any process or event may call it. */
    public void release() {
        if (settled != null) return;
        settled = why();
        request.scheduler.change(() -> request.servers.drop(request));
    }

    /** Does the same as {@link #release}. */
    @Override
    public void close() {
        release();
    }

    /**
     * Makes the process that calls this the one that is told of a preemption, and the one that
     * {@link Servers#setPriority} knows the servers by. If they have been taken already, its next
     * wait is told so.
     *
     * @throws IllegalStateException outside a process, or if the guard never held any servers
     */
    public void takeOver() {
        ProcessState taker = request.scheduler.presentProcess("take over a guard");
        if (request.why() != Wake.DONE)
            throw new IllegalStateException("this guard never held any servers; ask why() first");
        if (settled != null) return;
        request.owner.requests.remove(request);
        request.owner.untoldPreemptions.remove(request);
        request.owner = taker;
        taker.requests.add(request);
        if (request.place == Place.PREEMPTED) taker.untoldPreemptions.add(request);
    }
}
