package nextev.internal;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Boxed numbers as their little-endian bytes, which is how the other languages save them. */
public final class Numbers {
    private Numbers() {}

    public static void write(DataOutput out, Object item) throws IOException {
        if (item instanceof Long it)
            out.writeLong(Long.reverseBytes(it));
        else if (item instanceof Integer it)
            out.writeInt(Integer.reverseBytes(it));
        else if (item instanceof Short it)
            out.writeShort(Short.reverseBytes(it));
        else if (item instanceof Byte it)
            out.writeByte(it);
        else if (item instanceof Double it)
            write(out, Double.doubleToRawLongBits(it));
        else if (item instanceof Float it)
            write(out, Float.floatToRawIntBits(it));
        else
            throw noNumber(item.getClass());
    }

    public static <T> T read(DataInput in, Class<T> type) throws IOException {
        if (type == Long.class) return type.cast(Long.reverseBytes(in.readLong()));
        if (type == Integer.class) return type.cast(Integer.reverseBytes(in.readInt()));
        if (type == Short.class) return type.cast(Short.reverseBytes(in.readShort()));
        if (type == Byte.class) return type.cast(in.readByte());
        if (type == Double.class) return type.cast(Double.longBitsToDouble(read(in, Long.class)));
        if (type == Float.class) return type.cast(Float.intBitsToFloat(read(in, Integer.class)));
        throw noNumber(type);
    }

    private static RuntimeException noNumber(Class<?> type) {
        return new IllegalArgumentException(
                "only boxed numbers are saved unaided; give an ItemWriter or an ItemReader for " +
                type.getName());
    }
}
