package nextev;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import nextev.internal.Native;

/** What a calendar's last native call found. It may be read only while the handle is held. */
final class Mailbox {
    private static final int TICKS = Native.constant("mailbox.event.time");
    private static final int REAL = Native.constant("mailbox.event.time_f64");
    private static final int PRIORITY = Native.constant("mailbox.event.priority");
    private static final int TOKEN = Native.constant("mailbox.event.token");
    private static final int CURSOR = Native.constant("mailbox.cursor");
    private static final int REFUSAL = Native.constant("mailbox.refusal");
    private static final int HINTS = Native.constant("mailbox.hints");
    private static final int HINTED = Native.constant("mailbox.hinted");

    private final ByteBuffer bytes;
    private final int time;

    Mailbox(long handle, Clock clock) {
        bytes = Native.mailbox(handle).order(ByteOrder.nativeOrder());
        time = clock == Clock.TICKS ? TICKS : REAL;
    }

    long time() {
        return bytes.getLong(time);
    }

    long priority() {
        return bytes.getLong(PRIORITY);
    }

    long token() {
        return bytes.getLong(TOKEN);
    }

    long cursor() {
        return bytes.getLong(CURSOR);
    }

    int refusal() {
        return bytes.getInt(REFUSAL);
    }

    /** How many slots the last take named as running soon. */
    int hints() {
        return bytes.getInt(HINTS);
    }

    int hinted(int index) {
        return bytes.getInt(HINTED + Integer.BYTES * index);
    }
}
