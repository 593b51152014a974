package nextev.study;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.BiFunction;
import nextev.internal.Handle;
import nextev.internal.Native;

/** Reads the library's statistics: a struct by the names of its fields, or a report. */
final class Struct {
    private final int[] offsets;

    Struct(String name, String... fields) {
        offsets = Arrays.stream(fields)
                          .mapToInt(field -> Native.constant(name + "." + field))
                          .toArray();
    }

    /** Gives the fields in the order in which they were named. */
    final class Reader {
        private final ByteBuffer bytes;
        private int next;

        private Reader(byte[] struct) {
            bytes = ByteBuffer.wrap(struct).order(ByteOrder.nativeOrder());
        }

        long count() {
            return bytes.getLong(offsets[next++]);
        }

        double real() {
            return bytes.getDouble(offsets[next++]);
        }
    }

    Reader read(byte[] struct) {
        return new Reader(struct);
    }

    static String report(Handle handle, BiFunction<Long, byte[], byte[]> writer, String title) {
        byte[] text = (title.replace('\0', ' ') + '\0').getBytes(StandardCharsets.UTF_8);
        return handle.call(held -> new String(writer.apply(held, text), StandardCharsets.UTF_8));
    }
}
