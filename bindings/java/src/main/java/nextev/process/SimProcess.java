package nextev.process;

/** Names a process. The process goes on whether or not its handle is kept. */
public final class SimProcess {
    final ProcessState state;

    SimProcess(ProcessState state) {
        this.state = state;
    }

    /** {@return whether the process has ended, in any way} */
    public boolean isDone() {
        return !state.isAlive();
    }

    /**
     * Ends the process's present wait with {@link Wake#INTERRUPTED}. If the process is running, or
     * has been woken and has yet to run, it ends its next wait, even one that could succeed at
     * once. Each call ends one wait.
     *
     * @return false if the process has ended
     */
    public boolean interrupt() {
        if (isDone()) return false;
        state.scheduler.change(state::interrupt);
        return true;
    }

    /**
     * Ends the process now. Its wait throws an {@link Error}, so that its {@code finally} blocks
     * run and its guards are closed, and each later wait throws it again. Any other exception that
     * leaves the process comes out of this call. A process that cancels itself runs on to its next
     * wait.
     *
     * @return false if it had ended
     * @throws IllegalStateException if the process starts a thousand more waits; its thread is then
     *         parked for good
     */
    public boolean cancel() {
        if (isDone()) return false;
        state.scheduler.change(() -> state.scheduler.cancel(state));
        return true;
    }

    /**
     * Waits for the process to end.
     *
     * @return why the wait ended, which is {@link Wake#REFUSED} if the process was cancelled or
     *         threw
     */
    public Wake join() {
        return join(Wait.ENDLESS);
    }

    /**
     * As {@link #join()}, with a patience.
     *
     * @param patience how long it waits at most
     * @return why the wait ended
     */
    public Wake join(double patience) {
        return new Join(state).await(patience);
    }

    /** {@return the name of the process's thread, which has its number in the order of spawning} */
    @Override
    public String toString() {
        return state.toString();
    }
}
