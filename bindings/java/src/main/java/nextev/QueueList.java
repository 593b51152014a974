package nextev;

import java.beans.PropertyChangeEvent;
import java.beans.PropertyChangeListener;
import java.util.Iterator;
import java.util.function.Consumer;
import nextev.study.Discipline;
import nextev.study.WaitingLine;

/**
 * A {@link WaitingLine} of {@link Entity} with DESMO-J's names: a {@link QueueListFifo},
 * {@link QueueListLifo} or {@link QueueListRandom}. It needs the module java.desktop.
 *
 * <p>Looking up or removing what is not there, null included, gives null, -1, NaN or false.
 * Inserting an entity twice throws {@link IllegalArgumentException}. Every removal but
 * {@link #withdraw} records a wait.
 *
 * @param <E> the entities
 */
public abstract class QueueList<E extends Entity>
        implements NativeObject, Iterable<E>, PropertyChangeListener {
    WaitingLine<E> line;
    private long seed;
    private QueueBased queueBased;
    private Consumer<? super E> wakeUp;

    QueueList(Discipline discipline, Clock clock) {
        line = new WaitingLine<>(clock, discipline);
    }

    /**
     * Attaches what names this list and gives its statistics. If that has a calendar, the list must
     * be empty; it takes on the calendar's time and resets its statistics. If not, the list keeps
     * its own time from here on.
     *
     * @param based what to attach, or null
     */
    public void setQueueBased(QueueBased based) {
        if (based != null && based.list != null && based.list != this) {
            throw new IllegalArgumentException(based +
                                               " belongs to another list; make one for each");
        }
        if (based == null || based.calendar == null) {
            line.detach();
        } else if (based.calendar.getClock() == line.getClock() || !line.isEmpty()) {
            line.follow(based.calendar);
        } else {
            WaitingLine<E> fresh = new WaitingLine<>(based.calendar, line.discipline());
            fresh.setCapacity(line.capacity());
            fresh.setSeed(seed);
            line.close();
            line = fresh;
        }
        if (queueBased != null) queueBased.list = null;
        if (based != null) based.list = this;
        queueBased = based;
    }

    /** {@return what was attached, or null} */
    public QueueBased getQueueBased() {
        return queueBased;
    }

    /**
     * Moves the clock of a list that is not tied to a calendar.
     *
     * @param time the time
     */
    public void setTime(long time) {
        line.setTime(time);
    }

    /**
     * As {@link #setTime(long)}.
     *
     * @param time the time
     */
    public void setTime(double time) {
        line.setTime(time);
    }

    /**
     * Limits the length. Lowering it evicts nobody.
     *
     * @param capacity the most that may wait, or 0 for no limit
     */
    public void setCapacity(int capacity) {
        line.setCapacity(capacity);
    }

    /** {@return the limit on the length, or 0 for none} */
    public int capacity() {
        return line.capacity();
    }

    /**
     * Adds an arrival.
     *
     * @param e the entity
     * @return false if the line is full, which counts as a refusal
     */
    public boolean insert(E e) {
        return line.insert(e, e.getQueueingPriority());
    }

    /**
     * As {@link #insert}, just before a waiting entity and with its priority.
     *
     * @param e the entity
     * @param anchor the one that waits
     * @return false if the line is full, which counts as a refusal
     */
    public boolean insertBefore(E e, E anchor) {
        return line.insertBefore(e, anchor);
    }

    /**
     * As {@link #insert}, just after a waiting entity and with its priority.
     *
     * @param e the entity
     * @param anchor the one that waits
     * @return false if the line is full, which counts as a refusal
     */
    public boolean insertAfter(E e, E anchor) {
        return line.insertAfter(e, anchor);
    }

    /**
     * Adds a preempted entity at the head of its priority class, even if the list is full.
     *
     * @param e the entity
     */
    public void putBack(E e) {
        line.putBack(e, e.getQueueingPriority());
    }

    /**
     * Reads a waiting entity's priority again, and moves it as if it had just arrived.
     *
     * @param e the entity
     * @return whether it was here
     */
    public boolean updatePriority(E e) {
        return e != null && line.setPriority(e, e.getQueueingPriority());
    }

    /** Records a customer who never had to queue: a wait of zero, and no change in length. */
    public void recordZeroWait() {
        line.recordZeroWait();
    }

    /** {@return the number of entities} */
    public int size() {
        return line.size();
    }

    /** {@return whether nobody waits} */
    public boolean isEmpty() {
        return size() == 0;
    }

    /**
     * {@return whether the entity waits here}
     *
     * @param e the entity
     */
    public boolean contains(E e) {
        return line.contains(e);
    }

    /** {@return the entity at the front} */
    public E first() {
        return line.first();
    }

    /** {@return the entity at the back} */
    public E last() {
        return line.last();
    }

    /**
     * {@return the entity at a position}
     *
     * @param index the position, 0 being the front
     */
    public E get(int index) {
        return line.get(index);
    }

    /**
     * {@return an entity's position}
     *
     * @param e the entity
     */
    public int get(E e) {
        return line.indexOf(e);
    }

    /**
     * {@return the entity behind this one}
     *
     * @param e the entity
     */
    public E succ(E e) {
        return line.succ(e);
    }

    /**
     * {@return the entity ahead of this one}
     *
     * @param e the entity
     */
    public E pred(E e) {
        return line.pred(e);
    }

    /**
     * {@return the priority that an entity waits with}
     *
     * @param e the entity
     */
    public double priority(E e) {
        return line.priority(e);
    }

    /**
     * {@return how long an entity has waited so far}
     *
     * @param e the entity
     */
    public double waited(E e) {
        return line.waited(e);
    }

    /**
     * Removes an entity.
     *
     * @param e the entity
     * @return whether it was here
     */
    public boolean remove(E e) {
        return line.remove(e);
    }

    /**
     * Removes the entity at a position.
     *
     * @param index the position, 0 being the front
     * @return whether there was one
     */
    public boolean remove(int index) {
        return line.removeAt(index) != null;
    }

    /**
     * Removes the entity at the front.
     *
     * @return that entity
     */
    public E removeFirst() {
        return line.popFirst();
    }

    /**
     * Removes the entity at the back.
     *
     * @return that entity
     */
    public E removeLast() {
        return line.popLast();
    }

    /**
     * Removes an entity that gives up. It counts as withdrawn, and its wait is not recorded.
     *
     * @param e the entity
     * @return whether it was here
     */
    public boolean withdraw(E e) {
        return line.withdraw(e);
    }

    /** Removes every entity, front to back, and records their waits. */
    public void clear() {
        while (!isEmpty()) removeFirst();
    }

    /**
     * Starts afresh: removes every entity, records nothing, and restarts the
     * statistics.
     */
    public void reset() {
        line.reset();
    }

    /** {@return "FIFO", "LIFO" or "RANDOM"} */
    public String getAbbreviation() {
        return line.discipline().name();
    }

    /**
     * Sets what wakes an entity. See {@link #propertyChange}.
     *
     * @param callback what is given the entity, or null
     */
    public void setWakeUp(Consumer<? super E> callback) {
        wakeUp = callback;
    }

    /** When the property "avail" changes, wakes the first entity, which stays in the list. */
    @Override
    public void propertyChange(PropertyChangeEvent change) {
        E first = "avail".equals(change.getPropertyName()) ? first() : null;
        if (first != null && wakeUp != null) wakeUp.accept(first);
    }

    /** As {@link WaitingLine#iterator}. */
    @Override
    public Iterator<E> iterator() {
        return line.iterator();
    }

    @Override
    public void close() {
        line.close();
    }

    /** {@return the entities, front to back} */
    @Override
    public String toString() {
        return line.toString();
    }

    final void reseed(long newSeed) {
        line.setSeed(newSeed);
        seed = newSeed;
    }
}
