package nextev.experiment;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * What an {@link Experiment} gives the model: its random streams, and a place for its figures. It
 * is of no use once the model has returned.
 */
public final class Replication {
    private record NamedStream(String name, RandomStream stream) {}

    private final long seed;
    private final long number;
    private final Map<Long, NamedStream> streamsByPurpose = new HashMap<>();
    private final Map<String, Double> figures = new LinkedHashMap<>();
    private boolean hasEnded;

    Replication(long seed, long number) {
        this.seed = seed;
        this.number = number;
    }

    /** {@return the number of this replication} */
    public long number() {
        return number;
    }

    /**
     * {@return the stream of the experiment's seed, this replication and this name} The same name
     * gives the same object, which is closed when the replication ends.
     *
     * @param name what the stream is for
     * @throws IllegalArgumentException if another name with the same checksum has been used, since
     *         the two would have the same numbers
     */
    public RandomStream stream(String name) {
        requireRunning();
        NamedStream known = streamsByPurpose.computeIfAbsent(
                RandomStream.purposeOf(name),
                purpose -> new NamedStream(name, new RandomStream(seed, number, purpose)));
        if (!known.name().equals(name))
            throw new IllegalArgumentException("the streams \"" + known.name() + "\" and \"" +
                                               name + "\" would have the same numbers; rename one");
        return known.stream();
    }

    /**
     * Records one figure, such as a mean wait. A name that this replication leaves out is a missing
     * value.
     *
     * @param name one that this replication has not recorded yet
     * @param value a finite number, or NaN for a missing value
     */
    public void record(String name, double value) {
        requireRunning();
        Objects.requireNonNull(name, "the name is null");
        if (figures.putIfAbsent(name, checked(name, value)) != null)
            throw new IllegalArgumentException("the figure \"" + name + "\" is recorded already");
    }

    static double checked(String name, double value) {
        if (Double.isInfinite(value))
            throw new IllegalArgumentException("the figure \"" + name + "\" is infinite");
        return value;
    }

    /** Gives the figures, in the order in which they were recorded. */
    Map<String, Double> figures() {
        return figures;
    }

    void end() {
        hasEnded = true;
        for (NamedStream it : streamsByPurpose.values()) it.stream().close();
    }

    private void requireRunning() {
        if (hasEnded) throw new IllegalStateException("this replication has ended");
    }
}
