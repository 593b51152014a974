package nextev.study;

/**
 * The statistics of a {@link Tally} or a {@link Level}. With too little data a real one is NaN.
 *
 * @param count values added to a tally, or changes made to a level
 * @param mean for a level, time-weighted
 * @param stddev a tally's sample deviation, or a level's time-weighted one
 * @param min the least value
 * @param max the greatest value
 */
public record Summary(long count, double mean, double stddev, double min, double max) {
    private static final Struct STRUCT =
            new Struct("summary", "count", "mean", "stddev", "min", "max");

    static Summary of(byte[] bytes) {
        Struct.Reader in = STRUCT.read(bytes);
        return new Summary(in.count(), in.real(), in.real(), in.real(), in.real());
    }
}
