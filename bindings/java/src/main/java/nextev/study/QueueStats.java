package nextev.study;

/**
 * A line's statistics since their last reset. A mean or deviation with too little data is NaN.
 *
 * @param length the present length
 * @param minLength the least length
 * @param maxLength the greatest length
 * @param observations the waits that ended, withdrawals aside
 * @param zeroWaits the observations of no wait at all
 * @param refused the insertions refused because the line was full
 * @param withdrawn the entities that gave up
 * @param resetAt when the statistics were last reset
 * @param minLengthAt when the least length was first reached
 * @param maxLengthAt when the greatest length was first reached
 * @param meanLength the time-weighted mean length
 * @param stddevLength the time-weighted population deviation of the length
 * @param meanWait the mean of the observations
 * @param stddevWait the sample deviation of the observations
 * @param maxWait the longest observation, or 0
 * @param maxWaitAt when the longest observation first ended
 */
public record QueueStats(long length, long minLength, long maxLength, long observations,
                         long zeroWaits, long refused, long withdrawn, double resetAt,
                         double minLengthAt, double maxLengthAt, double meanLength,
                         double stddevLength, double meanWait, double stddevWait, double maxWait,
                         double maxWaitAt) {
    private static final Struct STRUCT = new Struct(
            "queue_stats", "length", "min_length", "max_length", "observations", "zero_waits",
            "refused", "withdrawn", "reset_at", "min_length_at", "max_length_at", "mean_length",
            "stddev_length", "mean_wait", "stddev_wait", "max_wait", "max_wait_at");

    static QueueStats of(byte[] bytes) {
        Struct.Reader in = STRUCT.read(bytes);
        return new QueueStats(in.count(), in.count(), in.count(), in.count(), in.count(),
                              in.count(), in.count(), in.real(), in.real(), in.real(), in.real(),
                              in.real(), in.real(), in.real(), in.real(), in.real());
    }
}
