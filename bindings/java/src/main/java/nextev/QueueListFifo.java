package nextev;

/** A waiting line in order of higher priority, and then first in, first out. */
public class QueueListFifo<E extends Entity> extends QueueList<E> {
    /** An empty list that counts ticks, until it is tied to a calendar. */
    public QueueListFifo() {
        this(Clock.TICKS);
    }

    /** An empty list with this kind of time, until it is tied to a calendar. */
    public QueueListFifo(Clock clock) {
        super(FIFO, clock);
    }
}
