package nextev.internal;

import java.util.Arrays;

/**
 * Holds the user's objects, two to a slot, so that native code needs only a slot's number and no
 * global references.
 */
public final class Slots<T> {
    private Object[] firsts = {};
    /** Null until a slot has had a second object, as most never do. */
    private Object[] seconds;
    private int[] free = {};
    private int freeCount;
    private int used;
    /** The slot that was freed last, or -1. It is not in `free`, and may not have been cleared. */
    private int spare = -1;
    /** Stays 0, but keeps the compiler from dropping the reads of {@link #warm}. */
    private int warmed;

    public int add(T first, T second) {
        if (second != null && seconds == null) seconds = new Object[firsts.length];
        int slot = spare >= 0 ? spare : takeFree();
        spare = -1;
        // An event often posts itself again, and storing a reference has a costly GC barrier.
        if (firsts[slot] != first) firsts[slot] = first;
        if (seconds != null && seconds[slot] != second) seconds[slot] = second;
        return slot;
    }

    private int takeFree() {
        if (freeCount > 0) return free[--freeCount];
        if (used == free.length) {
            int room = Math.min(Math.max(8, 2 * used), Native.MOST_SLOTS);
            if (room == used) throw Status.exception(Status.FULL);
            resize(room);
        }
        return used++;
    }

    /** If memory runs out, nothing changes. */
    private void resize(int room) {
        Object[] newFirsts = Arrays.copyOf(firsts, room);
        Object[] newSeconds = seconds == null ? null : Arrays.copyOf(seconds, room);
        free = Arrays.copyOf(free, room);
        firsts = newFirsts;
        seconds = newSeconds;
    }

    /** Null for -1. */
    @SuppressWarnings("unchecked")
    public T first(int slot) {
        return slot < 0 ? null : (T)firsts[slot];
    }

    @SuppressWarnings("unchecked")
    public T second(int slot) {
        return seconds == null ? null : (T)seconds[slot];
    }

    /**
     * Brings a slot and its first object into the cache. Java has no prefetch, so it reads them.
     */
    public void warm(int slot) {
        if (firsts[slot] instanceof Slots) warmed++;
    }

    /** Returns the slot's first object, or null for -1. */
    public T remove(int slot) {
        T first = first(slot);
        if (slot >= 0) {
            removeSoon(slot);
            forget(slot);
        }
        return first;
    }

    /** Frees a slot, but keeps its objects until the next {@link #add} or {@link #settle}. */
    public void removeSoon(int slot) {
        if (spare >= 0) settle();
        spare = slot;
    }

    /** Whether no free slot keeps an object. */
    public boolean isSettled() {
        return spare < 0 || (firsts[spare] == null && second(spare) == null);
    }

    public void settle() {
        if (spare < 0) return;
        forget(spare);
        free[freeCount++] = spare;
        spare = -1;
    }

    private void forget(int slot) {
        firsts[slot] = null;
        if (seconds != null) seconds[slot] = null;
    }

    /** How many slots are in use. */
    public int size() {
        return used - freeCount - (spare < 0 ? 0 : 1);
    }

    public void clear() {
        Arrays.fill(firsts, 0, used, null);
        seconds = null;
        used = 0;
        freeCount = 0;
        spare = -1;
    }

    /** A copy of the first objects, by slot. */
    public Object[] firsts() {
        return Arrays.copyOf(firsts, used);
    }

    /** Takes over the other's slots, which needs no memory. */
    public void replaceWith(Slots<T> other) {
        firsts = other.firsts;
        seconds = other.seconds;
        free = other.free;
        freeCount = other.freeCount;
        used = other.used;
        spare = other.spare;
    }

    /** Gives back the slots above the highest that is in use. */
    public void trim() {
        settle();
        Arrays.sort(free, 0, freeCount);
        while (freeCount > 0 && free[freeCount - 1] == used - 1) {
            freeCount--;
            used--;
        }
        resize(used);
    }
}
