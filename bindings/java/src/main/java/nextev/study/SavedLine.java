package nextev.study;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ObjLongConsumer;
import nextev.ItemReader;
import nextev.ItemWriter;
import nextev.internal.Entities;
import nextev.internal.Handle;
import nextev.internal.Saved;
import nextev.internal.Status;

/** Saving and loading a line or a resource with its entities. */
final class SavedLine {
    /** The entities are the slots from 0 up to {@code count}. With -1 it only judges the state. */
    interface Loader {
        int load(long held, byte[] state, int count);
    }

    private record Copy<E>(byte[] state, List<E> entities) {}

    private SavedLine() {}

    static <E> void save(OutputStream out, ItemWriter<? super E> writer, Handle handle,
                         LongFunction<byte[]> state, LongFunction<List<E>> entities)
            throws IOException {
        Copy<E> copy = handle.call(held -> new Copy<>(state.apply(held), entities.apply(held)));
        Saved.write(out, handle, copy.state, copy.entities.size(), items -> {
            for (E entity : copy.entities) writer.write(items, entity);
        });
    }

    /** {@code loaded} is given the state and the handle, which is still held. */
    static <E> void load(InputStream in, ItemReader<? extends E> reader, Handle handle,
                         Entities<E> entities, Loader loader, ObjLongConsumer<byte[]> loaded)
            throws IOException {
        byte[] state = Saved.readState(in);
        Saved.checkState(handle.call(held -> loader.load(held, state, -1)));
        Entities<E> fresh = new Entities<>();
        Saved.readItems(in, state, items -> {
            if (fresh.add(Saved.notNull(reader.read(items))) < 0) Saved.check(Status.DUPLICATE);
        });
        Saved.check(handle.call(held -> {
            int status = loader.load(held, state, fresh.size());
            if (status != Status.OK) return status;
            entities.replaceWith(fresh);
            loaded.accept(state, held);
            return status;
        }));
    }
}
