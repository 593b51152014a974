package nextev.internal;

import java.util.Arrays;

/**
 * Holds the user's objects, two to a slot, so that native code needs only a slot's number and no
 * global references.
 */
public final class Slots<T> {
    private Object[] objects = {};
    private int[] free = {};
    private int freeCount;
    private int used;
    private int size;
    /** A slot that is free but not yet cleared, or -1. */
    private int lingering = -1;
    /** Stays 0, but keeps the compiler from dropping the reads of {@link #warm}. */
    private int warmed;

    public int add(T first, T second) {
        int slot = lingering;
        lingering = -1;
        if (slot < 0) slot = freeCount > 0 ? free[--freeCount] : fresh();
        // An event often posts itself again, and storing a reference has a costly GC barrier.
        if (objects[2 * slot] != first) objects[2 * slot] = first;
        if (objects[2 * slot + 1] != second) objects[2 * slot + 1] = second;
        size++;
        return slot;
    }

    private int fresh() {
        if (used == free.length) {
            int room = Math.min(Math.max(8, 2 * used), Native.MOST_SLOTS);
            if (room == used) throw Status.exception(Status.FULL);
            objects = Arrays.copyOf(objects, 2 * room);
            free = Arrays.copyOf(free, room);
        }
        return used++;
    }

    /** Null for -1. */
    @SuppressWarnings("unchecked")
    public T first(int slot) {
        return slot < 0 ? null : (T)objects[2 * slot];
    }

    @SuppressWarnings("unchecked")
    public T second(int slot) {
        return (T)objects[2 * slot + 1];
    }

    /**
     * Brings a slot and its first object into the cache. Java has no prefetch, so it reads them.
     */
    public void warm(int slot) {
        if (objects[2 * slot] instanceof Slots) warmed++;
    }

    /** Returns the slot's first object, or null for -1. */
    public T remove(int slot) {
        T first = first(slot);
        if (slot >= 0) {
            vacate(slot);
            size--;
        }
        return first;
    }

    private void vacate(int slot) {
        objects[2 * slot] = objects[2 * slot + 1] = null;
        free[freeCount++] = slot;
    }

    /** Frees a slot, but keeps its objects until the next {@link #add} or {@link #settle}. */
    public void removeSoon(int slot) {
        settle();
        lingering = slot;
        size--;
    }

    public boolean isSettled() {
        return lingering < 0;
    }

    /** How many slots are in use. */
    public int size() {
        return size;
    }

    public void settle() {
        if (lingering >= 0) vacate(lingering);
        lingering = -1;
    }

    public void clear() {
        Arrays.fill(objects, 0, 2 * used, null);
        used = freeCount = size = 0;
        lingering = -1;
    }

    /** A copy of the first objects, by slot. */
    public Object[] firsts() {
        Object[] firsts = new Object[used];
        for (int slot = 0; slot < used; slot++) firsts[slot] = objects[2 * slot];
        return firsts;
    }

    /** Takes over the other's slots, which needs no memory. */
    public void replaceWith(Slots<T> other) {
        objects = other.objects;
        free = other.free;
        freeCount = other.freeCount;
        used = other.used;
        size = other.size;
        lingering = other.lingering;
    }

    /** Gives back the slots above the highest that is in use. */
    public void trim() {
        settle();
        Arrays.sort(free, 0, freeCount);
        while (freeCount > 0 && free[freeCount - 1] == used - 1) {
            freeCount--;
            used--;
        }
        free = Arrays.copyOf(free, used);
        objects = Arrays.copyOf(objects, 2 * used);
    }
}
