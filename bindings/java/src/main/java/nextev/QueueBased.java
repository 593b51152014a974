package nextev;

import java.util.Objects;
import nextev.study.QueueStats;
import nextev.study.WaitingLine;

/**
 * Names a {@link QueueList}, ties it to a calendar's time, and gives its statistics. They cover the
 * time since the last reset, in the clock's units. A mean or deviation with too little data is NaN.
 * Until {@link QueueList#setQueueBased} attaches it, they throw {@link IllegalStateException}.
 */
public class QueueBased {
    private final String name;
    final Calendar calendar;
    QueueList<?> list;

    /**
     * Statistics that are not yet attached.
     *
     * @param name the queue's name
     * @param calendar what the list is to take its time from, or null to keep its own
     */
    public QueueBased(String name, Calendar calendar) {
        this.name = Objects.requireNonNull(name);
        this.calendar = calendar;
    }

    /** {@return the queue's name} */
    public String getName() {
        return name;
    }

    /** {@return two lines of text with DESMO-J's columns: headings, then values} */
    public String report() {
        return attached().report(name);
    }

    /** Starts the statistics afresh. Those who wait keep their arrival times. */
    public void reset() {
        attached().resetStats();
    }

    /** {@return all the statistics, in a record that outlives the list} */
    public QueueStats stats() {
        return attached().stats();
    }

    /** {@return the present length} */
    public long length() {
        return attached().stats().length();
    }

    /** {@return the least length} */
    public long minLength() {
        return attached().stats().minLength();
    }

    /** {@return the greatest length} */
    public long maxLength() {
        return attached().stats().maxLength();
    }

    /** {@return the waits that ended, withdrawals aside} */
    public long getObservations() {
        return attached().stats().observations();
    }

    /** {@return the observations of no wait at all} */
    public long zeroWaits() {
        return attached().stats().zeroWaits();
    }

    /** {@return the insertions refused because the line was full} */
    public long getRefused() {
        return attached().stats().refused();
    }

    /** {@return the entities that gave up} */
    public long getWithdrawn() {
        return attached().stats().withdrawn();
    }

    /** {@return when the statistics were last reset} */
    public double resetAt() {
        return attached().stats().resetAt();
    }

    /** {@return when the least length was first reached} */
    public double minLengthAt() {
        return attached().stats().minLengthAt();
    }

    /** {@return when the greatest length was first reached} */
    public double maxLengthAt() {
        return attached().stats().maxLengthAt();
    }

    /** {@return the time-weighted mean length} */
    public double averageLength() {
        return attached().stats().meanLength();
    }

    /** {@return the time-weighted population deviation of the length} */
    public double stdDevLength() {
        return attached().stats().stddevLength();
    }

    /** {@return the mean of the observations} */
    public double averageWaitTime() {
        return attached().stats().meanWait();
    }

    /** {@return the sample deviation of the observations} */
    public double stdDevWaitTime() {
        return attached().stats().stddevWait();
    }

    /** {@return the longest observation, or 0} */
    public double maxWaitTime() {
        return attached().stats().maxWait();
    }

    /** {@return when the longest observation first ended} */
    public double maxWaitTimeAt() {
        return attached().stats().maxWaitAt();
    }

    /** {@return the name} */
    @Override
    public String toString() {
        return "QueueBased[" + name + "]";
    }

    private WaitingLine<?> attached() {
        if (list == null)
            throw new IllegalStateException(name +
                                            " is not attached to a list; pass it to setQueueBased");
        return list.line;
    }
}
