package nextev;

/**
 * The queue list's native methods. Entities are slot numbers, and -1 is one that no list holds.
 * A method that finds an entity or a position returns it, or a negated status.
 */
abstract class NativeQueueList extends NativeObject {
    static final int FIFO = 0;
    static final int LIFO = 1;
    static final int RANDOM = 2;

    // What add0 does.
    static final int INSERT = 0;
    static final int PUT_BACK = 1;
    static final int BEFORE = 2;
    static final int AFTER = 3;

    // What find0 does with its argument.
    static final int FIRST = 0;
    static final int LAST = 1;
    static final int AT = 2;
    static final int SUCC = 3;
    static final int PRED = 4;
    static final int INDEX_OF = 5;
    static final int REMOVE = 6;
    static final int WITHDRAW = 7;

    private final int discipline;

    NativeQueueList(int discipline, Clock clock) {
        super(create(discipline, clock.ordinal()), NativeQueueList::free);
        this.discipline = discipline;
    }

    /** Starts again with a new, empty native list. */
    final void recreate(Clock clock) {
        adopt(create(discipline, clock.ordinal()), NativeQueueList::free);
    }

    private static native long create(int discipline, int clock);
    private static native void free(long handle);
    final native int add0(long handle, int how, int slot, double priority, int anchor);
    final native int find0(long handle, int what, int argument);
    final native int setPriority0(long handle, int slot, double priority);
    /** NaN if the entity is not there. */
    final native double priority0(long handle, int slot);
    /** NaN if the entity is not there. */
    final native double waited0(long handle, int slot);
    final native int setTime0(long handle, boolean f64, long time);
    /** The calendar is passed too, to keep it reachable. A handle of 0 detaches. */
    final native int follow0(long handle, long calendarHandle, Calendar calendar);
    final native void setCapacity0(long handle, int capacity);
    final native void setSeed0(long handle, long seed);
    final native void recordZeroWait0(long handle);
    final native void resetStats0(long handle);
    /** The bits of a field of nextev_queue_stats, by its position. */
    final native long statistic0(long handle, int field);
    final native String abbreviation0(long handle);
    /** Writes as much as fits, and returns the whole length. The title ends with a NUL. */
    final native int report0(long handle, byte[] title, byte[] text);
}
