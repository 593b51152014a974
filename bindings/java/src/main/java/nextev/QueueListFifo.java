package nextev;

import nextev.study.Discipline;

/**
 * A waiting line in order of higher priority, and then first in, first out.
 *
 * @param <E> the entities
 */
public class QueueListFifo<E extends Entity> extends QueueList<E> {
    /** An empty list that counts ticks, until it is tied to a calendar. */
    public QueueListFifo() {
        this(Clock.TICKS);
    }

    /**
     * An empty list with this kind of time, until it is tied to a calendar.
     *
     * @param clock the kind of time
     */
    public QueueListFifo(Clock clock) {
        super(Discipline.FIFO, clock);
    }
}
