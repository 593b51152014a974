package nextev;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The calendar's native methods. Times are {@link Clock}'s bits, and events are slot numbers.
 *
 * <p>A method that finds an event returns its slot, or a negated status, and leaves the rest in a
 * mailbox that Java reads without crossing again.
 */
abstract class NativeCalendar extends NativeObject {
    static final int AT = 0;
    static final int IN = 1;
    static final int AHEAD = 2;
    static final int MOST_HINTS = 64;

    final boolean f64;
    final long mailbox;
    private final ByteBuffer letters =
            ByteBuffer.allocateDirect(48 + 8 * MOST_HINTS).order(ByteOrder.nativeOrder());

    NativeCalendar(Clock clock) {
        super(create(clock.ordinal()), NativeCalendar::free);
        f64 = clock == Clock.F64;
        mailbox = addressOf(letters);
    }

    final long foundTime() {
        return letters.getLong(0);
    }

    final long foundPriority() {
        return letters.getLong(8);
    }

    final long foundToken() {
        return letters.getLong(16);
    }

    final int refusal() {
        return (int)letters.getLong(24);
    }

    /** How many slots the last take named as running soon. */
    final int hints() {
        return (int)letters.getLong(40);
    }

    final int hinted(int index) {
        return (int)letters.getLong(48 + 8 * index);
    }

    private static native long create(int clock);
    private static native void free(long handle);
    private static native long addressOf(ByteBuffer buffer);

    /** The token, or 0 and a {@link #refusal}. */
    final native long post0(long handle, long mailbox, boolean f64, int where, long time,
                            long priority, int slot);
    /** Pops what is due by {@code last}, unless that would pass a {@code limit} that is not 0. */
    final native int take0(long handle, long mailbox, boolean f64, long last, long limit);
    final native int peek0(long handle, long mailbox);
    final native int get0(long handle, long mailbox, long token);
    final native int cancel0(long handle, long mailbox, long token);
    final native int reschedule0(long handle, boolean f64, long token, long time);
    final native int setPriority0(long handle, long token, long priority);
    final native int advanceTo0(long handle, boolean f64, long time);
    /** Fills the array, which is no longer than the calendar, in running order. */
    final native int tokens0(long handle, long[] tokens);
    final native int size0(long handle);
    final native long concurrentEvents0(long handle);
    final native void sameTimeStats0(long handle, long[] three);
    final native void setFingerprint0(long handle, boolean on);
    final native long fingerprint0(long handle);
    final native int reset0(long handle);
    final native int reserve0(long handle, int additional);
    final native int shrinkToFit0(long handle);
}
