package nextev.process;

/**
 * What came of a {@link Store#get}.
 *
 * @param <T> the store's type of item
 * @param why why the wait ended
 * @param item the item, or null unless the wait is done
 */
public record Received<T>(Wake why, T item) {
    /** {@return whether there is an item} */
    public boolean isDone() {
        return why == Wake.DONE;
    }
}
