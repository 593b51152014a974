package nextev;

import java.io.DataInput;
import java.io.IOException;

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
}
