package nextev.process;

/**
 * What came of a {@link Servers#use}.
 *
 * @param why why it ended
 * @param waited all its time in line, before it was first served and after each eviction
 * @param left the work that remains, which is 0 if it is done
 */
public record UseResult(Wake why, double waited, double left) {
    /** {@return whether all the work was done} */
    public boolean isDone() {
        return why == Wake.DONE;
    }
}
