package nextev.study;

import java.util.List;
import nextev.BasicCalendar;
import nextev.NativeObject;
import nextev.internal.Calendars;
import nextev.internal.Entities;
import nextev.internal.Handle;
import nextev.internal.Native;
import nextev.internal.Status;

/**
 * Identical servers and the line in front of them. An entity waits, or holds one server.
 *
 * <p>It calls nothing: after a release, or adding servers, call {@link #serveNext} until it gives
 * null. It may outlive its calendar, whose reset keeps holders and line but restarts their times
 * and the statistics. A second request by one entity throws {@link IllegalArgumentException}.
 *
 * @param <E> the entities, which are told apart by identity and are not null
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

    /** As the limit of the line: none. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private final Handle handle;
    private final Entities<E> entities = new Entities<>();
    private final double[] waited = new double[1];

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
     * Gives the entity a server if one is free and nobody waits, and otherwise puts it in line.
     *
     * @param entity the entity
     * @param priority the higher goes first
     * @return what came of it
     */
    public Admission request(E entity, double priority) {
        Status.priority(priority);
        return handle.call(held -> {
            int slot = entities.add(entity);
            int answer = Native.resourceRequest(held, Math.max(slot, ~slot), priority);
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
     * @return that victim; or null if a server is free or no holder's priority is lower, which
     *     calls for a plain request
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
     * Frees an entity's server.
     *
     * @param entity the entity
     * @return the time since its request, or NaN if it holds none
     */
    public double release(E entity) {
        return handle.call(held -> {
            int slot = entities.find(entity);
            double stayed = Native.resourceRelease(held, slot);
            if (!Double.isNaN(stayed)) entities.remove(slot);
            return stayed;
        });
    }

    /**
     * Gives a free server to the first in line.
     *
     * @return who that is, or null if nobody waits or no server is free
     */
    public Served<E> serveNext() {
        return handle.call(held -> {
            int answer = Native.resourceServeNext(held, waited);
            return answer < 0 ? null
                              : new Served<>(entities.get(answer & ~Native.RESUMED), waited[0],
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
            int slot = entities.find(entity);
            return Status.found(Native.resourceWithdraw(held, slot)) &&
                    entities.remove(slot) != null;
        });
    }

    /**
     * Starts the next replication: removes everyone, records nothing, and restarts the statistics.
     */
    public void reset() {
        handle.run(held -> {
            Native.resourceReset(held);
            entities.clear();
        });
    }

    /** {@return the number of holders} */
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

    @Override
    public void close() {
        handle.close(entities::clear);
    }

    /** {@return the numbers of holders and of those who wait} */
    @Override
    public String toString() {
        return handle.describe("Resource", () -> "busy=" + busy() + ", waiting=" + waiting());
    }
}
