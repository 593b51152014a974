package nextev.process;

import java.util.Objects;
import java.util.function.BooleanSupplier;
import nextev.internal.Failures;
import nextev.study.QueueStats;

/**
 * A line of processes that wait for a notification, or until a test holds. A notification that
 * finds nobody waiting is forgotten.
 */
public final class Condition {
    private final ConditionState state;

    /**
     * A condition that nobody waits for.
     *
     * @param simulation whose processes may wait for it
     */
    public Condition(Simulation simulation) {
        state = new ConditionState(simulation.scheduler);
    }

    /**
     * Waits for {@link #signal} or {@link #signalAll}.
     *
     * @return why the wait ended
     */
    public Wake await() {
        return await(Wait.ENDLESS);
    }

    /**
     * As {@link #await()}, with a patience.
     *
     * @param patience how long it waits at most
     * @return why the wait ended
     */
    public Wake await(double patience) {
        return state.new PlainWait().await(patience);
    }

    /**
     * Waits until a test holds. If it holds at once, the process goes on, even past others who
     * wait. If not, it is tested after each notification, after each change to what this condition
     * watches, and when its patience runs out.
     *
     * <p>The tests come at the present time, but never inside the call that notified. They start
     * from the oldest, and a process whose test holds runs before the next is tested.
     *
     * @param test must change nothing; an exception from it comes out of this call
     * @return why the wait ended, which is {@link Wake#DONE} only if the test holds now
     */
    public Wake awaitUntil(BooleanSupplier test) {
        return awaitUntil(test, Wait.ENDLESS);
    }

    /**
     * As {@link #awaitUntil(BooleanSupplier)}, with a patience.
     *
     * @param test must change nothing
     * @param patience how long it waits at most
     * @return why the wait ended
     */
    public Wake awaitUntil(BooleanSupplier test, double patience) {
        ProcessState process = state.scheduler.waiter();
        Objects.requireNonNull(test, "the test is null");
        Wait.checkedLength("patience", patience);
        if (!process.hasUntold() && test.getAsBoolean()) {
            state.line.recordZeroWait();
            return Wake.DONE;
        }
        TestWait wait = new TestWait(state, test);
        Wake why = wait.await(patience);
        Failures.rethrow(wait.failure);
        return why;
    }

    /**
     * Wakes the process that has been in {@link #await} longest. It also has all those in {@link
     * #awaitUntil} tested.
     *
     * @return whether it woke one
     */
    public boolean signal() {
        return state.signal(1) > 0;
    }

    /**
     * Wakes every process in {@link #await}, in the order in which they came. It also has all those
     * in {@link #awaitUntil} tested.
     *
     * @return how many it woke
     */
    public int signalAll() {
        return state.signal(Integer.MAX_VALUE);
    }

    /**
     * Has those in {@link #awaitUntil} tested after every change to some servers, so that no
     * notification can be forgotten. It wakes nobody in {@link #await}. It lasts as long as the
     * servers do, through any reset, so share one condition rather than make one for each customer.
     *
     * @param watched servers of the same simulation; watching them twice does nothing more
     */
    public void watch(Servers watched) {
        state.watch(watched.state);
    }

    /**
     * Does the same for a container or a store.
     *
     * @param watched one of the same simulation
     */
    public void watch(BasicStock watched) {
        state.watch(watched.state);
    }

    /** {@return the number of processes that wait, in either way} */
    public int waiting() {
        return state.line.size();
    }

    /** {@return the line's statistics} A wait that did not succeed counts as withdrawn. */
    public QueueStats stats() {
        return state.line.stats();
    }

    /** Starts the statistics afresh, as after a warm-up. */
    public void resetStats() {
        state.zeroStats();
    }

    /**
     * {@return the statistics as two lines of text: headings, then values}
     *
     * @param title what the second line starts with
     */
    public String report(String title) {
        return state.line.report(title);
    }
}
