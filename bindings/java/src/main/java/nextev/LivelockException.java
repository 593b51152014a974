package nextev;

/** A run reached the limit set by {@link Calendar#setSameTimeLimit}. */
public final class LivelockException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    LivelockException(String message) {
        super(message);
    }
}
