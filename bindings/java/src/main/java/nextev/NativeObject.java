package nextev;

/**
 * Something that holds native memory.
 *
 * <p>Any thread may use it so long as calls do not overlap, as with Java's collections. Calls that
 * do overlap may throw {@link IllegalStateException}, and can never crash the JVM.
 */
public interface NativeObject extends AutoCloseable {
    /**
     * Frees the native memory, calling no callback. Closing again does nothing, and any other use
     * throws {@link IllegalStateException}.
     *
     * @throws IllegalStateException from a callback of a calendar, or while it runs
     */
    @Override void close();

    /** Does nothing, since no thread owns an object. */
    default void release() {}
}
