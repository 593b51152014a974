package nextev;

/** A time was in the past, or moving the clock would have passed a pending event. */
public class TimeInconsistencyException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /**
     * An exception with this message.
     *
     * @param message what went wrong
     */
    public TimeInconsistencyException(String message) {
        super(message);
    }
}
