package nextev;

/** A waiting line that puts each arrival at a uniformly random position, whatever its priority. */
public class QueueListRandom<E extends Entity> extends QueueList<E> {
    /** An empty list that counts ticks, until it is tied to a calendar. */
    public QueueListRandom() {
        this(Clock.TICKS);
    }

    /** An empty list with this kind of time, until it is tied to a calendar. */
    public QueueListRandom(Clock clock) {
        super(RANDOM, clock);
    }

    /** The default is 0. A seed gives the same positions in every release and binding. */
    public void setSeed(long seed) {
        reseed(seed);
    }
}
