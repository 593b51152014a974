package nextev;

import java.util.Objects;

/**
 * Names a {@link QueueList}, ties it to a calendar's time, and gives its statistics. They cover the
 * time since the last reset, in the clock's units. A mean or deviation with too little data is NaN.
 * Until {@link QueueList#setQueueBased} attaches it, they throw {@link IllegalStateException}.
 */
public class QueueBased {
    private final String name;
    final Calendar calendar;
    QueueList<?> list;

    /** For a list that takes its time from this calendar, or with null keeps its own. */
    public QueueBased(String name, Calendar calendar) {
        this.name = Objects.requireNonNull(name);
        this.calendar = calendar;
    }

    /** The queue's name. */
    public String getName() {
        return name;
    }

    /** Two lines of text with DESMO-J's columns: headings, then values. */
    public String report() {
        return attached().report(name);
    }

    /** Starts the statistics afresh. Those who wait keep their arrival times. */
    public void reset() {
        attached().resetStatistics();
    }

    /** The present length. */
    public long length() {
        return attached().statistic(0);
    }

    /** The least length. */
    public long minLength() {
        return attached().statistic(1);
    }

    /** The greatest length. */
    public long maxLength() {
        return attached().statistic(2);
    }

    /** Waits that ended, withdrawals aside. */
    public long getObservations() {
        return attached().statistic(3);
    }

    /** Observations of no wait at all. */
    public long zeroWaits() {
        return attached().statistic(4);
    }

    /** Insertions refused because the list was full. */
    public long getRefused() {
        return attached().statistic(5);
    }

    /** When the statistics were last reset. */
    public double resetAt() {
        return Double.longBitsToDouble(attached().statistic(6));
    }

    /** When the least length was first reached. */
    public double minLengthAt() {
        return Double.longBitsToDouble(attached().statistic(7));
    }

    /** When the greatest length was first reached. */
    public double maxLengthAt() {
        return Double.longBitsToDouble(attached().statistic(8));
    }

    /** The time-weighted mean length. */
    public double averageLength() {
        return Double.longBitsToDouble(attached().statistic(9));
    }

    /** The time-weighted population deviation of the length. */
    public double stdDevLength() {
        return Double.longBitsToDouble(attached().statistic(10));
    }

    /** The mean of the observations. */
    public double averageWaitTime() {
        return Double.longBitsToDouble(attached().statistic(11));
    }

    /** The sample deviation of the observations. */
    public double stdDevWaitTime() {
        return Double.longBitsToDouble(attached().statistic(12));
    }

    /** The longest observation, or 0. */
    public double maxWaitTime() {
        return Double.longBitsToDouble(attached().statistic(13));
    }

    /** When the longest observation first ended. */
    public double maxWaitTimeAt() {
        return Double.longBitsToDouble(attached().statistic(14));
    }

    /** Entities that gave up. */
    public long getWithdrawn() {
        return attached().statistic(15);
    }

    private QueueList<?> attached() {
        if (list == null) throw new IllegalStateException(name + " is not attached to a list");
        return list;
    }
}
