package nextev;

/** The C API's statuses, and the exceptions that they become. */
final class Status {
    static final int OK = 0;
    static final int EMPTY = 1;
    static final int NOT_FOUND = 2;
    static final int TIME_IN_PAST = 3;
    static final int INVALID_TIME = 4;
    static final int WRONG_CLOCK = 5;
    static final int FULL = 8;
    static final int BUSY = 9;
    static final int OUT_OF_MEMORY = 10;
    static final int EVENT_SKIPPED = 12;
    static final int LIVELOCK = 13;

    static {
        Library.load();
    }

    private Status() {}

    /** Does nothing itself, but the library is loaded before it returns. */
    static void requireLibrary() {}

    static void check(int status) {
        if (status != OK) throw exception(status);
    }

    /** False for what is not there. Throws for any other refusal. */
    static boolean found(int status) {
        if (status == EMPTY || status == NOT_FOUND) return false;
        check(status);
        return true;
    }

    /** For native methods that return either an index or a negated status; -1 if there is none. */
    static int index(int result) {
        return result >= 0 || found(-result) ? result : -1;
    }

    static long notNegative(long count) {
        if (count < 0) throw new IllegalArgumentException("a count is negative: " + count);
        return count;
    }

    static RuntimeException exception(int status) {
        String message = message(status);
        return switch (status) {
            case TIME_IN_PAST, EVENT_SKIPPED -> new TimeInconsistencyException(message);
            case LIVELOCK -> new LivelockException(message);
            case BUSY, FULL -> new IllegalStateException(message);
            case OUT_OF_MEMORY -> throw new OutOfMemoryError("nextev: " + message);
            default -> new IllegalArgumentException(message);
        };
    }

    private static native String message(int status);
}
