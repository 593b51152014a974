package nextev;

import nextev.study.Discipline;

/**
 * A waiting line that puts each arrival at a uniformly random position, whatever its priority.
 *
 * @param <E> the entities
 */
public class QueueListRandom<E extends Entity> extends QueueList<E> {
    /** An empty list that counts ticks, until it is tied to a calendar. */
    public QueueListRandom() {
        this(Clock.TICKS);
    }

    /**
     * An empty list with this kind of time, until it is tied to a calendar.
     *
     * @param clock the kind of time
     */
    public QueueListRandom(Clock clock) {
        super(Discipline.RANDOM, clock);
    }

    /**
     * Seeds the positions; the default is 0. A seed gives the same ones in every release and
     * binding.
     *
     * @param seed any number
     */
    public void setSeed(long seed) {
        reseed(seed);
    }
}
