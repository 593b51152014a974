package nextev;

import java.io.DataOutput;
import java.io.IOException;
import nextev.internal.Sharing;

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

    /**
     * Makes a writer that writes each object once, and refers to it from then on. An object that is
     * in several places, such as a calendar and a resource, is then still one object when {@link
     * ItemReader#sharing} has read it. Identity decides what is one object.
     *
     * <p>Use one for all the saves of one checkpoint, and a new one for the next or after a save
     * that failed. The writer of an event, or of another item, may call it for an object that it
     * refers to. It throws {@link IOException} if an object leads back to itself, if it is used to
     * save one calendar, line or resource twice, or if it has failed before.
     *
     * @param <T> what it writes, which is not null
     * @param writer writes an object the first time
     * @return the new writer
     */
    static <T> ItemWriter<T> sharing(ItemWriter<? super T> writer) {
        return Sharing.writer(writer);
    }
}
