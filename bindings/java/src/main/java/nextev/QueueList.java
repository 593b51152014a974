package nextev;

import java.beans.PropertyChangeEvent;
import java.beans.PropertyChangeListener;
import java.nio.charset.StandardCharsets;
import java.util.ConcurrentModificationException;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * A waiting line with statistics: a {@link QueueListFifo}, {@link QueueListLifo} or
 * {@link QueueListRandom}.
 *
 * <p>Looking up or removing what is not there, null included, gives null, -1, NaN or false.
 * Inserting an entity twice throws {@link IllegalArgumentException}. Every removal but
 * {@link #withdraw} records a wait.
 */
public abstract class QueueList<E extends Entity>
        extends NativeQueueList implements Iterable<E>, PropertyChangeListener {
    private final Slots<E> entities = new Slots<>();
    private final Map<E, Integer> slots = new IdentityHashMap<>();
    private Clock clock;
    private int capacity;
    private long seed;
    private QueueBased queueBased;
    private Consumer<? super E> wakeUp;

    QueueList(int discipline, Clock clock) {
        super(discipline, clock);
        this.clock = clock;
    }

    /**
     * Attaches what names this list and gives its statistics. If that has a calendar, the list must
     * be empty; it takes on the calendar's time and resets its statistics. If not, or for null, the
     * list keeps its own time from here on.
     */
    public void setQueueBased(QueueBased based) {
        handle();
        if (based != null && based.list != null && based.list != this) {
            throw new IllegalArgumentException("that QueueBased belongs to another list");
        }
        Calendar calendar = based == null ? null : based.calendar;
        long calendarHandle = calendar == null ? 0 : calendar.handle();
        if (calendar != null && !slots.isEmpty()) {
            throw new IllegalStateException("only an empty list can be tied to a calendar");
        }
        if (calendar != null && calendar.getClock() != clock) {
            recreate(calendar.getClock());
            clock = calendar.getClock();
            setCapacity0(handle(), capacity);
            setSeed0(handle(), seed);
        }
        Status.check(follow0(handle(), calendarHandle, calendar));
        if (queueBased != null) queueBased.list = null;
        if (based != null) based.list = this;
        queueBased = based;
    }

    /** What was attached, or null. */
    public QueueBased getQueueBased() {
        return queueBased;
    }

    /** Moves the clock of a list that is not tied to a calendar. */
    public void setTime(long time) {
        Status.check(setTime0(handle(), clock == Clock.F64, clock.bits(time)));
    }

    /** As {@link #setTime(long)}. */
    public void setTime(double time) {
        Status.check(setTime0(handle(), clock == Clock.F64, clock.bits(time)));
    }

    /** Limits the length, 0 being no limit. Lowering it evicts nobody. */
    public void setCapacity(int capacity) {
        setCapacity0(handle(), (int)Status.notNegative(capacity));
        this.capacity = capacity;
    }

    /** Adds an arrival. False if the list is full, which counts as a refusal. */
    public boolean insert(E e) {
        return add(INSERT, e, null);
    }

    /** As {@link #insert}, just before a waiting entity and with its priority. */
    public boolean insertBefore(E e, E anchor) {
        return add(BEFORE, e, anchor);
    }

    /** As {@link #insert}, just after a waiting entity and with its priority. */
    public boolean insertAfter(E e, E anchor) {
        return add(AFTER, e, anchor);
    }

    /** Adds a preempted entity at the head of its priority class, even if the list is full. */
    public void putBack(E e) {
        if (!add(PUT_BACK, e, null)) throw Status.exception(Status.FULL);
    }

    /** Reads a waiting entity's priority again, and moves it as if it had just arrived. */
    public boolean updatePriority(E e) {
        if (e == null) return false;
        int priority = e.getQueueingPriority();
        return Status.found(setPriority0(handle(), slot(e), priority));
    }

    /** Records a customer who never had to queue: a wait of zero, and no change in length. */
    public void recordZeroWait() {
        recordZeroWait0(handle());
    }

    /** The number of entities. */
    public int size() {
        handle();
        return slots.size();
    }

    /** Whether nobody waits. */
    public boolean isEmpty() {
        return size() == 0;
    }

    /** Whether the entity waits here. */
    public boolean contains(E e) {
        return slot(e) >= 0;
    }

    /** The entity at the front. */
    public E first() {
        return entities.first(find(FIRST, 0));
    }

    /** The entity at the back. */
    public E last() {
        return entities.first(find(LAST, 0));
    }

    /** The entity at a position, 0 being the front. */
    public E get(int index) {
        return entities.first(find(AT, index));
    }

    /** An entity's position. */
    public int get(E e) {
        return find(INDEX_OF, slot(e));
    }

    /** The entity behind this one. */
    public E succ(E e) {
        return entities.first(find(SUCC, slot(e)));
    }

    /** The entity ahead of this one. */
    public E pred(E e) {
        return entities.first(find(PRED, slot(e)));
    }

    /** The priority that an entity waits with. */
    public double priority(E e) {
        return priority0(handle(), slot(e));
    }

    /** How long an entity has waited so far. */
    public double waited(E e) {
        return waited0(handle(), slot(e));
    }

    /** Removes an entity. */
    public boolean remove(E e) {
        return take(REMOVE, slot(e)) != null;
    }

    /** Removes the entity at a position. */
    public boolean remove(int index) {
        return take(REMOVE, find(AT, index)) != null;
    }

    /** Removes and returns the entity at the front. */
    public E removeFirst() {
        return take(REMOVE, find(FIRST, 0));
    }

    /** Removes and returns the entity at the back. */
    public E removeLast() {
        return take(REMOVE, find(LAST, 0));
    }

    /** Removes an entity that gives up. It counts as withdrawn, and its wait is not recorded. */
    public boolean withdraw(E e) {
        return take(WITHDRAW, slot(e)) != null;
    }

    /** Removes every entity, front to back. */
    public void clear() {
        while (!isEmpty()) removeFirst();
    }

    /** "FIFO", "LIFO" or "RANDOM". */
    public String getAbbreviation() {
        return abbreviation0(handle());
    }

    /** Sets what wakes an entity, or with null removes it. See {@link #propertyChange}. */
    public void setWakeUp(Consumer<? super E> callback) {
        handle();
        wakeUp = callback;
    }

    /** When the property "avail" changes, wakes the first entity, which stays in the list. */
    @Override
    public void propertyChange(PropertyChangeEvent change) {
        E first = "avail".equals(change.getPropertyName()) ? first() : null;
        if (first != null && wakeUp != null) wakeUp.accept(first);
    }

    /** Goes from front to back, reading one ahead, so that the current entity may be removed. */
    @Override
    public Iterator<E> iterator() {
        return new Iterator<>() {
            private E current;
            private E next = first();

            @Override
            public boolean hasNext() {
                return next != null;
            }

            @Override
            public E next() {
                if (next == null) throw new NoSuchElementException();
                if (!contains(next)) throw new ConcurrentModificationException();
                current = next;
                next = succ(current);
                return current;
            }

            @Override
            public void remove() {
                if (!QueueList.this.remove(current)) throw new IllegalStateException();
                current = null;
            }
        };
    }

    /** The entities, front to back. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (E e : this) text.add(e.toString());
        return text.toString();
    }

    private boolean add(int how, E e, E anchor) {
        int priority = e.getQueueingPriority();
        int anchorSlot = slot(anchor);
        // A duplicate goes down too, to be refused in its turn.
        boolean fresh = slot(e) < 0;
        if (fresh) slots.put(e, entities.add(e, null));
        int status = add0(handle(), how, slot(e), priority, anchorSlot);
        if (status != Status.OK && fresh) entities.remove(slots.remove(e));
        if (status != Status.FULL) Status.check(status);
        return status == Status.OK;
    }

    private E take(int how, int slot) {
        E e = entities.remove(find(how, slot));
        slots.remove(e);
        return e;
    }

    private int slot(E e) {
        handle();
        Integer slot = slots.get(e);
        return slot == null ? -1 : slot;
    }

    private int find(int what, int argument) {
        return Status.index(find0(handle(), what, argument));
    }

    final void reseed(long seed) {
        setSeed0(handle(), seed);
        this.seed = seed;
    }

    final long statistic(int field) {
        return statistic0(handle(), field);
    }

    final void resetStatistics() {
        resetStats0(handle());
    }

    final String report(String name) {
        byte[] title = (name.replace('\0', ' ') + '\0').getBytes(StandardCharsets.UTF_8);
        byte[] text = new byte[report0(handle(), title, new byte[0]) + 1];
        int length = Math.min(report0(handle(), title, text), text.length - 1);
        return new String(text, 0, length, StandardCharsets.UTF_8);
    }

    @Override
    final void forget() {
        slots.clear();
        entities.clear();
        entities.trim();
    }
}
