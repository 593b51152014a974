package nextev.study;

/**
 * The statistics of a {@link Resource}'s servers. A real one is NaN until time has passed.
 *
 * @param servers the present number of servers
 * @param busy the present number of holders
 * @param released servers given up by their holders
 * @param preempted servers taken from their holders
 * @param meanBusy the time-weighted mean number of holders
 * @param utilisation busy time over the time of the servers on duty, those finishing included
 */
public record ResourceStats(long servers, long busy, long released, long preempted, double meanBusy,
                            double utilisation) {
    private static final Struct STRUCT = new Struct("resource_stats", "servers", "busy", "released",
                                                    "preempted", "mean_busy", "utilisation");

    static ResourceStats of(byte[] bytes) {
        Struct.Reader in = STRUCT.read(bytes);
        return new ResourceStats(in.count(), in.count(), in.count(), in.count(), in.real(),
                                 in.real());
    }
}
