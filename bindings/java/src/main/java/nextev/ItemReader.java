package nextev;

import java.io.DataInput;
import java.io.IOException;
import nextev.internal.Sharing;

/**
 * Reads what an {@link ItemWriter} wrote. {@code DataInput::readUTF} is one.
 *
 * @param <T> what it reads
 */
@FunctionalInterface
public interface ItemReader<T> {
    /**
     * Reads an item.
     *
     * @param in where from
     * @return the item, which is not null
     * @throws IOException if it cannot be read
     */
    T read(DataInput in) throws IOException;

    /**
     * Makes a reader for what {@link ItemWriter#sharing} wrote. It reads each object once, and
     * gives that same object wherever it was saved again.
     *
     * <p>Use one for all the loads of one checkpoint, in the order of the saves. After a load that
     * failed, start again from the first with a new one. It throws {@link IOException} for an
     * object that comes out of that order, and for a reference to one that it has not read.
     *
     * @param <T> what it reads
     * @param reader reads an object the first time
     * @return the new reader
     */
    static <T> ItemReader<T> sharing(ItemReader<? extends T> reader) {
        return Sharing.reader(reader);
    }
}
