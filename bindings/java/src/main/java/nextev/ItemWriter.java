package nextev;

import java.io.DataOutput;
import java.io.IOException;

/**
 * Writes one value or entity when its holder is saved. {@code DataOutput::writeUTF} is one.
 *
 * @param <T> what it writes
 */
@FunctionalInterface
public interface ItemWriter<T> {
    /**
     * Writes an item.
     *
     * @param out where to
     * @param item the item
     * @throws IOException if it cannot be written
     */
    void write(DataOutput out, T item) throws IOException;
}
