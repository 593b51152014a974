package nextev.process;

import nextev.study.QueueStats;
import nextev.study.Summary;

/**
 * What a {@link Container} and a {@link Store} have in common.
 *
 * <p>Gets wait in one strict first-come line, and puts in another, so nobody is served while the
 * first in their line does not fit. Each is all or nothing. A wait that did not succeed counts as
 * withdrawn. What has been handed to a process goes with that process, even if it is cancelled
 * before it runs again.
 */
public abstract sealed class BasicStock permits Container, Store {
    final StockState state;

    BasicStock(StockState state) {
        this.state = state;
        state.scheduler.waitables.add(state);
    }

    /** {@return the number of processes that wait to get} */
    public final int waitingToGet() {
        return state.gets.size();
    }

    /** {@return the number of processes that wait to put} */
    public final int waitingToPut() {
        return state.puts.size();
    }

    /** {@return the time-weighted statistics of the amount, or of the number of items} */
    public final Summary stats() {
        return state.level.stats();
    }

    /** {@return the statistics of the line of gets} */
    public final QueueStats getStats() {
        return state.gets.stats();
    }

    /** {@return the statistics of the line of puts} */
    public final QueueStats putStats() {
        return state.puts.stats();
    }

    /** Starts all the statistics afresh, as after a warm-up. */
    public final void resetStats() {
        state.change(state::zeroStats);
    }

    /**
     * {@return the reports of the two lines, one after the other}
     *
     * @param title what their rows start with
     */
    public final String report(String title) {
        return state.gets.report(title + ", gets") + state.puts.report(title + ", puts");
    }
}
