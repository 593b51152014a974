package nextev;

import java.util.Arrays;

/**
 * Holds the user's objects, two to a slot, so that native code needs only a slot's number and no
 * global references.
 */
final class Slots<T> {
    private Object[] objects = {};
    private int[] free = {};
    private int freeCount;
    private int used;
    /** A slot that is free but not yet cleared, or -1. */
    private int lingering = -1;
    /** Stays 0, but keeps the compiler from dropping the reads of {@link #warm}. */
    private int warmed;

    int add(T first, T second) {
        int slot = lingering;
        lingering = -1;
        if (slot < 0) slot = freeCount > 0 ? free[--freeCount] : fresh();
        // An event often posts itself again, and storing a reference has a costly GC barrier.
        if (objects[2 * slot] != first) objects[2 * slot] = first;
        if (objects[2 * slot + 1] != second) objects[2 * slot + 1] = second;
        return slot;
    }

    private int fresh() {
        if (used == free.length) {
            int size = Math.max(8, 2 * used);
            if (size >= 1 << 30) throw Status.exception(Status.FULL);
            objects = Arrays.copyOf(objects, 2 * size);
            free = Arrays.copyOf(free, size);
        }
        return used++;
    }

    /** Null for -1. */
    @SuppressWarnings("unchecked")
    T first(int slot) {
        return slot < 0 ? null : (T)objects[2 * slot];
    }

    @SuppressWarnings("unchecked")
    T second(int slot) {
        return (T)objects[2 * slot + 1];
    }

    /**
     * Brings a slot and its first object into the cache. Java has no prefetch, so it reads them.
     */
    void warm(int slot) {
        if (objects[2 * slot] instanceof Slots) warmed++;
    }

    /** Returns the slot's first object, or null for -1. */
    T remove(int slot) {
        T first = first(slot);
        if (slot >= 0) {
            objects[2 * slot] = objects[2 * slot + 1] = null;
            free[freeCount++] = slot;
        }
        return first;
    }

    /** Frees a slot, but keeps its objects until the next {@link #add} or {@link #settle}. */
    void removeSoon(int slot) {
        lingering = slot;
    }

    void settle() {
        remove(lingering);
        lingering = -1;
    }

    void clear() {
        Arrays.fill(objects, 0, 2 * used, null);
        used = freeCount = 0;
    }

    /** Gives back the slots above the highest that is in use. */
    void trim() {
        Arrays.sort(free, 0, freeCount);
        while (freeCount > 0 && free[freeCount - 1] == used - 1) {
            freeCount--;
            used--;
        }
        free = Arrays.copyOf(free, used);
        objects = Arrays.copyOf(objects, 2 * used);
    }
}
