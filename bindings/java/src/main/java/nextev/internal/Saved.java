package nextev.internal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.zip.CRC32;

/**
 * Saving to streams: an object's state, and then a block of the user's items. docs/format.md has
 * the layout. No byte is read beyond the object's own, so that another's may follow.
 */
public final class Saved {
    private static final int LENGTH_AT = 12;
    private static final int HEADER_SIZE = 20;

    public interface Writing {
        void to(DataOutput items) throws IOException;
    }

    public interface Reading {
        void from(DataInput items) throws IOException;
    }

    /** One call of a {@code save}. Two calls on one object are not the same. */
    static final class Call {
        final Handle source;

        Call(Handle source) {
            this.source = source;
        }
    }

    /** Tells a sharing writer which call it writes for, if any. */
    static final class Output extends DataOutputStream {
        final Call call;

        Output(OutputStream out, Call call) {
            super(out);
            this.call = call;
        }
    }

    private Saved() {}

    /** {@code all} writes all the items. Nothing is written to the stream if it throws. */
    public static void write(OutputStream out, Handle source, byte[] state, int count, Writing all)
            throws IOException {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        DataOutput items = new Output(buffer, new Call(source));
        DataOutput frame = new DataOutputStream(out);
        Numbers.write(items, count);
        all.to(items);
        byte[] block = buffer.toByteArray();
        frame.write(state);
        Numbers.write(frame, (long)block.length);
        frame.write(block);
        Numbers.write(frame, checksum(block));
    }

    /** Reads as much as the header claims. The library judges it. */
    public static byte[] readState(InputStream in) throws IOException {
        byte[] header = in.readNBytes(HEADER_SIZE);
        if (header.length < HEADER_SIZE) return header;
        byte[] rest = readUpTo(in, littleEndian(header).getLong(LENGTH_AT) - HEADER_SIZE);
        return ByteBuffer.allocate(HEADER_SIZE + rest.length).put(header).put(rest).array();
    }

    /** The time at which a calendar or a line was saved, as bits. */
    public static long time(byte[] state) {
        return littleEndian(state).getLong(HEADER_SIZE);
    }

    /** Calls {@code each} once for each item, and only if the checksum is right. */
    public static void readItems(InputStream in, byte[] state, Reading each) throws IOException {
        try {
            DataInput frame = new DataInputStream(in);
            byte[] block = readUpTo(in, Numbers.read(frame, Long.class));
            if (Numbers.read(frame, Integer.class) != checksum(block)) throw damaged();
            DataInputStream items = new DataInputStream(new ByteArrayInputStream(block));
            int count = Numbers.read(items, Integer.class);
            // The state has several bytes for each item, so this holds memory in proportion to the
            // input.
            if (count < 0 || count > state.length) throw damaged();
            while (count-- > 0) each.from(items);
            if (items.available() > 0) throw damaged();
        } catch (EOFException early) {
            throw new IOException(Native.message(Status.DAMAGED), early);
        }
    }

    public static <T> T notNull(T item) {
        return Objects.requireNonNull(item, "the reader gave null");
    }

    /** For a load with no items, which is the last thing that the library objects to. */
    public static void checkState(int status) throws IOException {
        if (status != Status.INVALID_ARGUMENT) check(status);
    }

    public static void check(int status) throws IOException {
        if (status == Status.OK) return;
        if (status == Status.OUT_OF_MEMORY) throw Status.exception(status);
        if (status == Status.NOT_FOUND) throw damaged();
        throw new IOException(
                status == Status.TIME_IN_PAST
                        ? "it was saved at a later time than its calendar has; load the calendar first"
                        : Native.message(status));
    }

    private static byte[] readUpTo(InputStream in, long count) throws IOException {
        return in.readNBytes(count < 0 || count > Integer.MAX_VALUE - 2 * HEADER_SIZE ? 0
                                                                                      : (int)count);
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public static int checksum(byte[] block) {
        CRC32 sum = new CRC32();
        sum.update(block);
        return (int)sum.getValue();
    }

    private static IOException damaged() {
        return new IOException(Native.message(Status.DAMAGED));
    }
}
