package nextev.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The entities of a line, by slot and by identity: a hash table chained through the slots. Unlike
 * an IdentityHashMap it boxes nothing, and looks an entity up once to add it and not at all to
 * remove it.
 */
public final class Entities<E> {
    private static final int NONE = -1;

    private Object[] objects = {};
    private int[] hashes = {};
    /** The next slot in a chain, or among the free. */
    private int[] links = {};
    private long[] arrivals = {};
    private long arrived;
    /** Null until a boxed primitive or a string has been looked for and not found by identity. */
    private Equals equals;
    private int[] heads = {NONE};
    private int free = NONE;
    private int size;

    public int size() {
        return size;
    }

    /** Null for -1. */
    @SuppressWarnings("unchecked")
    public E get(int slot) {
        return slot < 0 ? null : (E)objects[slot];
    }

    public List<E> get(int[] slots) {
        List<E> entities = new ArrayList<>(slots.length);
        for (int slot : slots) entities.add(get(slot));
        return entities;
    }

    /** The slot of this very object, or -1. */
    public int findSame(Object entity) {
        return find(entity, System.identityHashCode(entity));
    }

    /**
     * Its slot; or for a boxed primitive or a string, that of the equal one that came first; or
     * -1.
     */
    public int find(Object entity) {
        return find(entity, slot -> true);
    }

    /** As {@link #find(Object)}, trying each in turn until {@code works} for one. */
    public int find(Object entity, IntPredicate works) {
        int same = findSame(entity);
        if (same != NONE || !Equals.isValue(entity))
            return same != NONE && works.test(same) ? same : NONE;
        if (equals == null) equals = index();
        for (int slot : equals.of(entity))
            if (works.test(slot)) return slot;
        return NONE;
    }

    private Equals index() {
        Equals index = new Equals();
        IntStream.range(0, objects.length)
                .filter(slot -> objects[slot] != null)
                .boxed()
                .sorted(Comparator.comparingLong(slot -> arrivals[slot]))
                .forEachOrdered(slot -> index.add(objects[slot], slot));
        return index;
    }

    private int find(Object entity, int hash) {
        int slot = heads[hash & heads.length - 1];
        while (slot != NONE && objects[slot] != entity) slot = links[slot];
        return slot;
    }

    /** A new slot for the entity; or, if it has one already, the complement of that. */
    public int add(E entity) {
        int hash = System.identityHashCode(Objects.requireNonNull(entity, "the entity is null"));
        int slot = find(entity, hash);
        if (slot != NONE) return ~slot;
        if (free == NONE) grow();
        slot = free;
        if (equals != null) equals.add(entity, slot);
        arrivals[slot] = arrived++;
        free = links[slot];
        objects[slot] = entity;
        hashes[slot] = hash;
        link(slot);
        size++;
        return slot;
    }

    /** Returns the entity. Does nothing for a negative slot. */
    public E remove(int slot) {
        E entity = get(slot);
        if (slot < 0) return entity;
        if (equals != null) equals.remove(entity, slot);
        int chain = hashes[slot] & heads.length - 1;
        int before = heads[chain];
        if (before == slot) {
            heads[chain] = links[slot];
        } else {
            while (links[before] != slot) before = links[before];
            links[before] = links[slot];
        }
        objects[slot] = null;
        links[slot] = free;
        free = slot;
        size--;
        return entity;
    }

    public void clear() {
        replaceWith(new Entities<>());
    }

    /** Takes over the other's entities, which needs no memory. */
    public void replaceWith(Entities<E> other) {
        objects = other.objects;
        hashes = other.hashes;
        links = other.links;
        arrivals = other.arrivals;
        arrived = other.arrived;
        equals = other.equals;
        heads = other.heads;
        free = other.free;
        size = other.size;
    }

    private void link(int slot) {
        int chain = hashes[slot] & heads.length - 1;
        links[slot] = heads[chain];
        heads[chain] = slot;
    }

    private void grow() {
        if (size == Native.MOST_SLOTS) throw Status.exception(Status.FULL);
        int room = Math.max(16, 2 * size);
        // Nothing changes until every array is there.
        Object[] moreObjects = Arrays.copyOf(objects, room);
        int[] moreHashes = Arrays.copyOf(hashes, room), moreLinks = new int[room];
        long[] moreArrivals = Arrays.copyOf(arrivals, room);
        heads = new int[2 * room];
        arrivals = moreArrivals;
        objects = moreObjects;
        hashes = moreHashes;
        links = moreLinks;
        Arrays.fill(heads, NONE);
        for (int slot = 0; slot < size; slot++) link(slot);
        for (int slot = size; slot < room; slot++) links[slot] = slot + 1 < room ? slot + 1 : NONE;
        free = size;
    }
}
