package nextev.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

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

    /** The entity's slot, or -1. */
    public int find(Object entity) {
        return find(entity, System.identityHashCode(entity));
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
        objects = new Object[0];
        hashes = links = new int[0];
        heads = new int[] {NONE};
        free = NONE;
        size = 0;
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
        heads = new int[2 * room];
        objects = moreObjects;
        hashes = moreHashes;
        links = moreLinks;
        Arrays.fill(heads, NONE);
        for (int slot = 0; slot < size; slot++) link(slot);
        for (int slot = size; slot < room; slot++) links[slot] = slot + 1 < room ? slot + 1 : NONE;
        free = size;
    }
}
