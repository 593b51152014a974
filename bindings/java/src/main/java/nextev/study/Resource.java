package nextev.study;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import nextev.BasicCalendar;
import nextev.ItemReader;
import nextev.ItemWriter;
import nextev.NativeObject;
import nextev.internal.Calendars;
import nextev.internal.Entities;
import nextev.internal.Handle;
import nextev.internal.Native;
import nextev.internal.Numbers;
import nextev.internal.Status;

/**
 * Identical servers and the line in front of them. An entity waits, or holds all the servers that
 * it asked for.
 *
 * <p>It calls nothing by itself. After any change but a request, call {@link #serveNext} until it
 * gives null. A preemption is such a change, since its victim may have had several servers.
 *
 * <p>It may outlive its calendar, whose reset keeps holders and line but restarts their times and
 * the statistics. A second request by one entity throws {@link IllegalArgumentException}.
 *
 * <p>Entities are told apart by identity, so equal objects may be here together. A boxed primitive
 * or a string that is looked up, and is not here itself, stands for the equal one that came first.
 *
 * @param <E> the entities, which are not null
 */
public final class Resource<E> implements NativeObject {
    /** What a request came to. */
    public enum Admission {
        /** The entity holds a server. */
        GRANTED,
        /** The entity waits. */
        QUEUED,
        /** The line is full, which counts in its statistics. */
        REFUSED
    }

    /**
     * One who has just got a server.
     *
     * @param <E> the resource's type of entity
     * @param entity the new holder
     * @param waited how long it has just waited
     * @param resumed whether it had been preempted
     */
    public record Served<E>(E entity, double waited, boolean resumed) {}

    /**
     * The holder that preemption would evict next.
     *
     * @param <E> the resource's type of entity
     * @param entity the holder
     * @param priority its priority
     */
    public record Victim<E>(E entity, double priority) {}

    /** As the limit of the line: none. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private final Handle handle;
    private final Entities<E> entities = new Entities<>();
    private final double[] number = new double[1];

    /**
     * Idle servers, and an empty line with no limit.
     *
     * @param calendar what gives the time
     * @param servers how many, which may be 0
     * @param discipline where an arrival goes
     */
    public Resource(BasicCalendar<?> calendar, int servers, Discipline discipline) {
        handle = new Handle(Calendars.handle(calendar).call(
                                    held
                                    -> Native.resourceNew(held, Status.notNegative(servers),
                                                          Native.constant(discipline.name()))),
                            Native::resourceFree);
    }

    /**
     * For shifts and breakdowns. Lowering it evicts nobody.
     *
     * @param servers how many, which may be 0
     */
    public void setServers(int servers) {
        handle.run(held -> Native.resourceSetServers(held, Status.notNegative(servers)));
    }

    /**
     * Limits the line.
     *
     * @param limit how many may wait: 0 for a loss system, or {@link #UNLIMITED}
     */
    public void setLineLimit(int limit) {
        handle.run(held -> Native.resourceSetLineLimit(held, Status.notNegative(limit)));
    }

    /**
     * Seeds a {@link Discipline#RANDOM} line.
     *
     * @param seed any number
     */
    public void setSeed(long seed) {
        handle.run(held -> Native.resourceSetSeed(held, seed));
    }

    /**
     * Asks for one server. The entity gets it at once, or else a place in line if there is room.
     *
     * @param entity the entity
     * @param priority the higher goes first
     * @return what came of it
     */
    public Admission request(E entity, double priority) {
        return requestUnits(entity, 1, priority);
    }

    /**
     * Asks for servers that are given, and released, all together. The line is strict, so nobody is
     * served while the first in it does not fit. A request for more servers than there are waits
     * for {@link #setServers}.
     *
     * @param entity the entity
     * @param units how many, at least 1
     * @param priority the higher goes first
     * @return what came of it
     */
    public Admission requestUnits(E entity, int units, double priority) {
        Status.priority(priority);
        Status.units(units);
        return handle.call(held -> {
            int slot = entities.add(entity);
            int answer = Native.resourceRequest(held, Math.max(slot, ~slot), units, priority);
            if (answer >= 0) return answer > 0 ? Admission.GRANTED : Admission.QUEUED;
            entities.remove(slot);
            if (answer != -Status.FULL) Status.check(-answer);
            return Admission.REFUSED;
        });
    }

    /**
     * A request that takes the server of the holder of the lowest priority, the latest to start
     * among equals, who goes back to the head of its class in line.
     *
     * @param entity the entity
     * @param priority the higher goes first
     * @return that victim; or null if a server is free, or if the servers on duty are all held at
     *         this priority or above, which calls for a plain request
     */
    public E preempt(E entity, double priority) {
        Status.priority(priority);
        return handle.call(held -> {
            int slot = entities.add(entity);
            int victim = Native.resourcePreempt(held, Math.max(slot, ~slot), priority);
            if (victim < 0) entities.remove(slot);
            return entities.get(Status.slot(victim));
        });
    }

    /**
     * Grants a request that does not fit, at the cost of holders of lower priority. More servers
     * are then busy than are on duty. For as long as that is so, {@link #evict} the {@link
     * #nextVictim}, and then serve the line.
     *
     * <p>Unlike {@link #preempt}, it takes several servers, lets you choose for each victim whether
     * it waits again, and passes nobody in line who would be served before it. In a random line it
     * works only if nobody waits.
     *
     * @param entity the entity
     * @param units how many, at least 1
     * @param priority the higher goes first
     * @return false if the request fits, if the holders of lower priority have too few servers to
     *         make it fit, or if it would not be first in line, which calls for a plain request
     */
    public boolean overbook(E entity, int units, double priority) {
        Status.priority(priority);
        Status.units(units);
        return handle.call(held -> {
            int slot = entities.add(entity);
            int status = Native.resourceOverbook(held, Math.max(slot, ~slot), units, priority);
            if (status != Status.OK) entities.remove(slot);
            return Status.found(status);
        });
    }

    /** {@return the holder of the lowest priority, the latest to start among equals, or null} */
    public Victim<E> nextVictim() {
        return handle.call(held -> {
            int slot = Native.resourceNextVictim(held, number);
            return slot < 0 ? null : new Victim<>(entities.get(slot), number[0]);
        });
    }

    /**
     * Takes a holder's servers away, as a breakdown does. It counts as a preemption.
     *
     * @param entity the entity
     * @param requeue whether it waits again, at the head of its priority class, or leaves
     * @return whether it held servers
     */
    public boolean evict(E entity, boolean requeue) {
        return handle.call(held -> {
            int slot = entities.find(entity,
                                     it -> Status.found(Native.resourceEvict(held, it, requeue)));
            if (!requeue) entities.remove(slot);
            return slot >= 0;
        });
    }

    /**
     * Gives a new priority to an entity that waits or holds. Its wait, or its service, runs on.
     *
     * @param entity the entity
     * @param priority the higher goes first
     * @return whether it was here
     */
    public boolean setPriority(E entity, double priority) {
        Status.priority(priority);
        return handle.call(
                held
                -> Status.found(Native.resourceSetPriority(held, entities.find(entity), priority)));
    }

    /**
     * Frees nobody, and so throws while anybody holds a server.
     *
     * @throws IllegalStateException while there are holders
     * @deprecated Say whose servers to free, with {@link #release(Object)}.
     */
    @Deprecated
    @Override
    public void release() {
        if (entities.size() > 0 && busy() > 0)
            throw new IllegalStateException("release() frees nobody; call release(entity)");
    }

    /**
     * Frees an entity's servers.
     *
     * @param entity the entity
     * @return the time since its request, or NaN if it holds none
     */
    public double release(E entity) {
        return handle.call(held -> {
            int slot = entities.find(
                    entity, it -> !Double.isNaN(number[0] = Native.resourceRelease(held, it)));
            return entities.remove(slot) == null ? Double.NaN : number[0];
        });
    }

    /**
     * Gives the first in line its servers.
     *
     * @return who that is, or null if nobody waits or too few servers are free
     */
    public Served<E> serveNext() {
        return handle.call(held -> {
            int answer = Native.resourceServeNext(held, number);
            return answer < 0 ? null
                              : new Served<>(entities.get(answer & ~Native.RESUMED), number[0],
                                             (answer & Native.RESUMED) != 0);
        });
    }

    /**
     * Removes a waiting entity that gives up.
     *
     * @param entity the entity
     * @return whether it was waiting
     */
    public boolean withdraw(E entity) {
        return handle.call(held -> {
            int slot = entities.find(entity, it -> Status.found(Native.resourceWithdraw(held, it)));
            return entities.remove(slot) != null;
        });
    }

    /**
     * Starts afresh: removes everyone, records nothing, and restarts the statistics.
     */
    public void reset() {
        handle.run(held -> {
            Native.resourceReset(held);
            entities.clear();
        });
    }

    /** {@return the number of servers that are held} */
    public int busy() {
        return handle.call(Native::resourceBusy);
    }

    /** {@return the length of the line} */
    public int waiting() {
        return handle.call(Native::resourceWaiting);
    }

    /** {@return a copy of the holders in the order in which they started, then the line} */
    public List<E> entities() {
        return handle.call(held -> entities.get(Native.resourceEntities(held)));
    }

    /** {@return the servers' statistics, utilisation among them} */
    public ResourceStats serverStats() {
        return ResourceStats.of(handle.call(Native::resourceServerStats));
    }

    /**
     * {@return the line's statistics, with one wait, perhaps of zero, for each request that reached
     * a server}
     */
    public QueueStats lineStats() {
        return QueueStats.of(handle.call(Native::resourceLineStats));
    }

    /** Starts the statistics afresh, as after a warm-up. */
    public void resetStats() {
        handle.run(Native::resourceResetStats);
    }

    /**
     * {@return two lines of text: headings, then values}
     *
     * @param title the text of the first column
     */
    public String report(String title) {
        return Struct.report(handle, Native::resourceReport, title);
    }

    /**
     * Writes the holders, the line, the settings and the statistics. It does not close or flush the
     * stream, so another object may follow.
     *
     * @param out where to
     * @param writer writes one entity; use {@link ItemWriter#sharing} if it is saved elsewhere too
     * @throws IOException if the stream or the writer throws it
     */
    public void save(OutputStream out, ItemWriter<? super E> writer) throws IOException {
        SavedLine.<E>save(out, writer, handle, Native::resourceSave,
                          held -> entities.get(Native.resourceEntities(held)));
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
     * Replaces the state with one that was saved. Load its calendar first.
     *
     * @param in where from
     * @param reader reads one entity
     * @throws IOException if the bytes are damaged, are not a resource's, or are from another clock
     *         or a newer release, or if the stream or the reader throws it. Nothing has changed
     *         then.
     */
    public void load(InputStream in, ItemReader<? extends E> reader) throws IOException {
        SavedLine.load(in, reader, handle, entities, Native::resourceLoad, (state, held) -> {});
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

    @Override
    public void close() {
        handle.close(entities::clear);
    }

    /** {@return the number of busy servers and the length of the line} */
    @Override
    public String toString() {
        return handle.describe("Resource", () -> "busy=" + busy() + ", waiting=" + waiting());
    }
}
