package nextev.internal;

import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import nextev.ItemReader;
import nextev.ItemWriter;

/**
 * Items that are written once, and referred to from then on. docs/format.md has the layout. Each
 * has a number and a checksum, so that a reader that is out of step cannot take one for another.
 */
public final class Sharing {
    private static final int REFERENCE = 0;
    private static final int ITEM = 1;

    private record Known<T>(T item, int number, int checksum) {}

    private Sharing() {}

    public static <T> ItemWriter<T> writer(ItemWriter<? super T> inner) {
        return new Writer<>(Objects.requireNonNull(inner, "the writer is null"));
    }

    public static <T> ItemReader<T> reader(ItemReader<? extends T> inner) {
        return new Reader<>(Objects.requireNonNull(inner, "the reader is null"));
    }

    private static final class Writer<T> implements ItemWriter<T> {
        private final ItemWriter<? super T> inner;
        /** An item that is still being written maps to null. */
        private final Map<T, Known<T>> written = new IdentityHashMap<>();
        private final Map<Handle, Saved.Call> calls = new IdentityHashMap<>();
        private int count;
        private boolean hasFailed;

        Writer(ItemWriter<? super T> inner) {
            this.inner = inner;
        }

        @Override
        public void write(DataOutput out, T item) throws IOException {
            Objects.requireNonNull(item, "the item is null");
            requireUsable();
            boolean isDone = false;
            try {
                Saved.Call call = out instanceof Saved.Output output ? output.call : null;
                if (call != null) requireFirstSave(call);
                Known<T> known = written.get(item);
                if (known == null)
                    known = writeItem(out, item, call);
                else
                    out.writeByte(REFERENCE);
                Numbers.write(out, known.number);
                Numbers.write(out, known.checksum);
                isDone = true;
            } finally {
                // Items that it takes for written may have been lost with the bytes.
                hasFailed |= !isDone;
            }
        }

        private Known<T> writeItem(DataOutput out, T item, Saved.Call call) throws IOException {
            if (written.containsKey(item))
                throw new IOException("a shared " + item.getClass().getName() +
                                      " refers back to itself, and a cycle cannot be saved");
            written.put(item, null);
            ByteArrayOutputStream buffer = new ByteArrayOutputStream();
            inner.write(new Saved.Output(buffer, call), item);
            // The inner writer may have caught the failure of an item within this one.
            requireUsable();
            byte[] bytes = buffer.toByteArray();
            out.writeByte(ITEM);
            out.write(bytes);
            Known<T> known = new Known<>(item, count++, Saved.checksum(bytes));
            written.put(item, known);
            return known;
        }

        /** A second checkpoint would only refer to the first, and so could never be loaded. */
        private void requireFirstSave(Saved.Call call) throws IOException {
            if (calls.computeIfAbsent(call.source, unused -> call) != call)
                throw new IOException("this sharing writer has saved this object already; "
                                      + "make a new one for each checkpoint");
        }

        private void requireUsable() throws IOException {
            if (hasFailed)
                throw new IOException("this sharing writer has failed before; "
                                      + "start the checkpoint again with a new one");
        }
    }

    private static final class Reader<T> implements ItemReader<T> {
        private final ItemReader<? extends T> inner;
        private final List<Known<T>> read = new ArrayList<>();

        Reader(ItemReader<? extends T> inner) {
            this.inner = inner;
        }

        @Override
        public T read(DataInput in) throws IOException {
            int kind = in.readUnsignedByte();
            if (kind != ITEM && kind != REFERENCE)
                throw new IOException("the item was not saved by a sharing writer");
            T item = kind == ITEM ? Saved.notNull(inner.read(in)) : null;
            int number = Numbers.read(in, Integer.class);
            int checksum = Numbers.read(in, Integer.class);
            if (kind == ITEM) {
                if (number != read.size()) throw outOfStep();
                read.add(new Known<>(item, number, checksum));
            }
            if (number < 0 || number >= read.size() || read.get(number).checksum != checksum)
                throw outOfStep();
            return read.get(number).item;
        }

        private static IOException outOfStep() {
            return new IOException("the shared items are not being read as they were written; "
                                   + "load one checkpoint from its start, in the order of its "
                                   + "saves, with one new sharing reader");
        }
    }
}
