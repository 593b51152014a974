package nextev.study;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import nextev.BasicCalendar;
import nextev.Clock;
import nextev.ItemReader;
import nextev.ItemWriter;
import nextev.NativeObject;
import nextev.TimeInconsistencyException;
import nextev.internal.Calendars;
import nextev.internal.Entities;
import nextev.internal.Handle;
import nextev.internal.Native;
import nextev.internal.Numbers;
import nextev.internal.Saved;
import nextev.internal.Status;
import nextev.internal.Times;

/**
 * A waiting line with statistics, in order of higher priority and then of its discipline.
 *
 * <p>Looking up or removing what is not there, null included, gives null, -1, NaN or false.
 * Inserting an entity twice throws {@link IllegalArgumentException}. Every removal but
 * {@link #withdraw} records a wait.
 *
 * <p>Entities are told apart by identity, so equal objects may be here together. A boxed primitive
 * or a string that is looked up, and is not here itself, stands for the equal one that came first.
 *
 * @param <E> the entities, of any class, which are not null
 */
public final class WaitingLine<E> implements NativeObject, Iterable<E> {
    private final Clock clock;
    private final Times times;
    private Discipline discipline;
    private final Handle handle;
    private final Entities<E> entities = new Entities<>();
    private BasicCalendar<?> source;
    /** Only for messages. */
    private long ownTime;

    /**
     * An empty line that takes its time from a calendar, and may outlive it.
     *
     * @param calendar what gives the time
     * @param discipline where an arrival goes
     */
    public WaitingLine(BasicCalendar<?> calendar, Discipline discipline) {
        this(calendar.getClock(), discipline);
        follow(calendar);
    }

    /**
     * An empty line with a clock of its own, which only {@link #setTime(long)} moves.
     *
     * @param clock the kind of time
     * @param discipline where an arrival goes
     */
    public WaitingLine(Clock clock, Discipline discipline) {
        this.clock = clock;
        times = Times.of(clock);
        this.discipline = discipline;
        handle = new Handle(Native.listNew(Native.constant(discipline.name()), times.constant()),
                            Native::listFree);
    }

    /** {@return the kind of time} */
    public Clock getClock() {
        return clock;
    }

    /** {@return where an arrival goes} */
    public Discipline discipline() {
        return discipline;
    }

    /**
     * Makes an empty line take its time from a calendar of its kind, and resets the statistics.
     *
     * @param calendar what gives the time
     */
    public void follow(BasicCalendar<?> calendar) {
        handle.run(held -> {
            if (entities.size() > 0)
                throw new IllegalStateException(
                        "only an empty line can be tied to a calendar, and this holds " +
                        entities.size() + "; reset it first");
            if (calendar.getClock() != clock)
                throw new IllegalArgumentException("the calendar has Clock." + calendar.getClock() +
                                                   " and the line Clock." + clock +
                                                   "; construct the line on the calendar");
            Calendars.handle(calendar).run(other -> Status.check(Native.listFollow(held, other)));
            source = calendar;
        });
    }

    /** Goes back to a clock of its own, at the present time. */
    public void detach() {
        handle.run(held -> {
            Native.listFollow(held, 0);
            if (source != null) ownTime = Calendars.now(source);
            source = null;
        });
    }

    /**
     * Moves the clock of a line that follows no calendar.
     *
     * @param time the time
     */
    public void setTime(long time) {
        moveTo(times.bits(time));
    }

    /**
     * As {@link #setTime(long)}.
     *
     * @param time the time
     */
    public void setTime(double time) {
        moveTo(times.bits(time));
    }

    /**
     * Limits the length. Lowering it evicts nobody.
     *
     * @param capacity the most that may wait, or 0 for no limit
     */
    public void setCapacity(int capacity) {
        handle.run(held -> Native.listSetCapacity(held, Status.notNegative(capacity)));
    }

    /** {@return the limit on the length, or 0 for none} */
    public int capacity() {
        return handle.call(Native::listCapacity);
    }

    /**
     * Seeds a {@link Discipline#RANDOM} line. The default is 0.
     *
     * @param seed any number
     */
    public void setSeed(long seed) {
        handle.run(held -> Native.listSetSeed(held, seed));
    }

    /**
     * Adds an arrival.
     *
     * @param entity the entity
     * @param priority the higher goes first
     * @return false if the line is full, which counts as a refusal
     */
    public boolean insert(E entity, double priority) {
        Status.priority(priority);
        long held = handle.enter();
        try {
            int slot = entities.add(entity);
            return admitted(slot, Native.listInsert(held, Math.max(slot, ~slot), priority));
        } finally {
            handle.exit();
        }
    }

    /**
     * As {@link #insert}, just before a waiting entity and with its priority.
     *
     * @param entity the entity
     * @param anchor the one that waits
     * @return false if the line is full, which counts as a refusal
     */
    public boolean insertBefore(E entity, E anchor) {
        return add(entity, anchor, Native::listInsertBefore);
    }

    /**
     * As {@link #insert}, just after a waiting entity and with its priority.
     *
     * @param entity the entity
     * @param anchor the one that waits
     * @return false if the line is full, which counts as a refusal
     */
    public boolean insertAfter(E entity, E anchor) {
        return add(entity, anchor, Native::listInsertAfter);
    }

    /**
     * Adds a preempted entity at the head of its priority class, even if the line is full.
     *
     * @param entity the entity
     * @param priority the higher goes first
     */
    public void putBack(E entity, double priority) {
        Status.priority(priority);
        add(entity, null, (held, slot, unused) -> Native.listPutBack(held, slot, priority));
    }

    /**
     * Moves an entity as if it had just arrived with a new priority. Its wait runs on.
     *
     * @param entity the entity
     * @param priority the higher goes first
     * @return whether it was here
     */
    public boolean setPriority(E entity, double priority) {
        return handle.call(held
                           -> Status.found(Native.listSetPriority(held, entities.find(entity),
                                                                  Status.priority(priority))));
    }

    /**
     * Removes the entity at the front.
     *
     * @return that entity
     */
    public E popFirst() {
        long held = handle.enter();
        try {
            return entities.remove(Native.listPopFirst(held));
        } finally {
            handle.exit();
        }
    }

    /**
     * Removes the entity at the back.
     *
     * @return that entity
     */
    public E popLast() {
        return handle.call(held -> entities.remove(Native.listPopLast(held)));
    }

    /**
     * Removes the entity at a position.
     *
     * @param index the position, 0 being the front
     * @return that entity
     */
    public E removeAt(int index) {
        return handle.call(held -> entities.remove(Native.listRemoveAt(held, index)));
    }

    /**
     * Removes an entity.
     *
     * @param entity the entity
     * @return whether it was here
     */
    public boolean remove(E entity) {
        return take(entity, false);
    }

    /**
     * Removes an entity that gives up. It counts as withdrawn, and its wait is not recorded.
     *
     * @param entity the entity
     * @return whether it was here
     */
    public boolean withdraw(E entity) {
        return take(entity, true);
    }

    /** Removes every entity, and records their waits. */
    public void clear() {
        handle.run(held -> {
            Native.listClear(held);
            entities.clear();
        });
    }

    /**
     * Starts afresh: removes every entity, records nothing, and restarts the
     * statistics. A line's own clock goes back to 0.
     */
    public void reset() {
        handle.run(held -> {
            Native.listReset(held);
            ownTime = 0;
            entities.clear();
        });
    }

    /** {@return the number of entities} */
    public int size() {
        handle.requireOpen();
        return entities.size();
    }

    /** {@return whether nobody waits} */
    public boolean isEmpty() {
        return size() == 0;
    }

    /**
     * {@return whether the entity waits here}
     *
     * @param entity the entity
     */
    public boolean contains(E entity) {
        return handle.call(held -> entities.find(entity) >= 0);
    }

    /** {@return the entity at the front} */
    public E first() {
        return handle.call(held -> entities.get(Native.listFirst(held)));
    }

    /** {@return the entity at the back} */
    public E last() {
        return handle.call(held -> entities.get(Native.listLast(held)));
    }

    /**
     * {@return the entity at a position}
     *
     * @param index the position, 0 being the front
     */
    public E get(int index) {
        return handle.call(held -> entities.get(Native.listGet(held, index)));
    }

    /**
     * {@return the entity behind this one}
     *
     * @param entity the entity
     */
    public E succ(E entity) {
        return handle.call(held -> entities.get(Native.listSucc(held, entities.find(entity))));
    }

    /**
     * {@return the entity ahead of this one}
     *
     * @param entity the entity
     */
    public E pred(E entity) {
        return handle.call(held -> entities.get(Native.listPred(held, entities.find(entity))));
    }

    /**
     * {@return an entity's position}
     *
     * @param entity the entity
     */
    public int indexOf(E entity) {
        return handle.call(held -> Native.listIndexOf(held, entities.find(entity)));
    }

    /**
     * {@return the priority that an entity waits with}
     *
     * @param entity the entity
     */
    public double priority(E entity) {
        return handle.call(held -> Native.listPriority(held, entities.find(entity)));
    }

    /**
     * {@return how long an entity has waited so far}
     *
     * @param entity the entity
     */
    public double waited(E entity) {
        return handle.call(held -> Native.listWaited(held, entities.find(entity)));
    }

    /** {@return a copy of the entities, front to back} */
    public List<E> entities() {
        return handle.call(held -> entities.get(Native.listEntities(held)));
    }

    /** Records a customer who never had to queue: a wait of zero, and no change in length. */
    public void recordZeroWait() {
        handle.run(Native::listRecordZeroWait);
    }

    /** {@return the statistics up to the present time} */
    public QueueStats stats() {
        return QueueStats.of(handle.call(Native::listStats));
    }

    /**
     * Starts the statistics afresh, as after a warm-up. Those who wait keep their arrival times.
     */
    public void resetStats() {
        handle.run(Native::listResetStats);
    }

    /**
     * {@return two lines of text with DESMO-J's columns: headings, then values}
     *
     * @param title the text of the first column
     */
    public String report(String title) {
        return Struct.report(handle, Native::listReport, title);
    }

    /**
     * Writes the line with its priorities and arrival times, the settings and the statistics. It
     * does not close or flush the stream, so another object may follow.
     *
     * @param out where to
     * @param writer writes one entity; use {@link ItemWriter#sharing} if it is saved elsewhere too
     * @throws IOException if the stream or the writer throws it
     */
    public void save(OutputStream out, ItemWriter<? super E> writer) throws IOException {
        SavedLine.<E>save(out, writer, handle, Native::listSave,
                          held -> entities.get(Native.listEntities(held)));
    }

    /**
     * As {@link #save(OutputStream, ItemWriter)}, where each entity is a boxed number, all of one
     * class.
     *
     * @param out where to
     * @throws IOException if the stream throws it
     */
    public void save(OutputStream out) throws IOException {
        save(out, Numbers::write);
    }

    /**
     * Replaces the state with one that was saved. A line that takes its time from a calendar is
     * loaded after it, and any other takes the saved time.
     *
     * @param in where from
     * @param reader reads one entity
     * @throws IOException if the bytes are damaged, are not a line's, or are from another clock or
     *         a newer release, or if the stream or the reader throws it. Nothing has changed then.
     */
    public void load(InputStream in, ItemReader<? extends E> reader) throws IOException {
        SavedLine.load(in, reader, handle, entities, Native::listLoad, (state, held) -> {
            discipline = Discipline.valueOf(Native.listAbbreviation(held));
            ownTime = Saved.time(state);
        });
    }

    /**
     * Loads what {@link #save(OutputStream)} wrote.
     *
     * @param in where from
     * @param type the class that the numbers had, such as {@code Integer.class}, which the bytes do
     *         not record
     * @throws IOException as {@link #load(InputStream, ItemReader)} does
     */
    public void load(InputStream in, Class<? extends E> type) throws IOException {
        load(in, (ItemReader<E>)items -> Numbers.read(items, type));
    }

    /**
     * Goes from front to back. Whatever the loop changes, it sees those in line now that still are,
     * once each and in their present order. It also sees arrivals that join behind the next one.
     */
    @Override
    public Iterator<E> iterator() {
        return new LineIterator<>(this);
    }

    @Override
    public void close() {
        handle.close(entities::clear);
    }

    /** {@return the entities, front to back} */
    @Override
    public String toString() {
        return handle.describe("", () -> {
            String list = entities().toString();
            return list.substring(1, list.length() - 1);
        });
    }

    /** As {@link #contains}, but an equal will not do. */
    boolean containsSame(E entity) {
        return handle.call(held -> entities.findSame(entity) >= 0);
    }

    private interface Insertion {
        int insert(long held, int slot, int anchor);
    }

    private boolean add(E entity, E anchor, Insertion insertion) {
        return handle.call(held -> {
            int beside = entities.find(anchor), slot = entities.add(entity);
            return admitted(slot, insertion.insert(held, Math.max(slot, ~slot), beside));
        });
    }

    /** A duplicate has gone down too, to be refused in its turn; its slot is negative here. */
    private boolean admitted(int slot, int status) {
        if (status == Status.OK) return true;
        entities.remove(slot);
        if (status == Status.NOT_FOUND)
            throw new IllegalArgumentException(
                    "the anchor is not in the line; ask contains() first");
        if (status != Status.FULL) throw Status.exception(status);
        return false;
    }

    private boolean take(E entity, boolean withdraws) {
        return handle.call(held -> {
            int slot = entities.find(entity);
            int status =
                    withdraws ? Native.listWithdraw(held, slot) : Native.listRemove(held, slot);
            return Status.found(status) && entities.remove(slot) != null;
        });
    }

    private void moveTo(long time) {
        handle.run(held -> {
            if (source != null)
                throw new IllegalArgumentException(
                        "the line takes its time from a calendar; move that, or detach the line");
            int status = Native.listSetTime(held, clock == Clock.F64, time);
            if (status == Status.TIME_IN_PAST)
                throw new TimeInconsistencyException(times.inPast(time, ownTime));
            Status.check(status);
            ownTime = time;
        });
    }
}
