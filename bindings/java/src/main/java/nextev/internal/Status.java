package nextev.internal;

/** The C API's statuses, and the exceptions that they become where no caller can say more. */
public final class Status {
    public static final int OK = Native.constant("OK");
    public static final int EMPTY = Native.constant("EMPTY");
    public static final int NOT_FOUND = Native.constant("NOT_FOUND");
    public static final int TIME_IN_PAST = Native.constant("TIME_IN_PAST");
    public static final int INVALID_TIME = Native.constant("INVALID_TIME");
    public static final int DUPLICATE = Native.constant("DUPLICATE");
    public static final int FULL = Native.constant("FULL");
    public static final int OUT_OF_MEMORY = Native.constant("OUT_OF_MEMORY");
    public static final int EVENT_SKIPPED = Native.constant("EVENT_SKIPPED");
    public static final int LIVELOCK = Native.constant("LIVELOCK");
    public static final int INVALID_ARGUMENT = Native.constant("INVALID_ARGUMENT");
    public static final int DAMAGED = Native.constant("DAMAGED");

    private Status() {}

    public static void check(int status) {
        if (status != OK) throw exception(status);
    }

    /** False for what is not there. Throws for any other refusal. */
    public static boolean found(int status) {
        if (status == EMPTY || status == NOT_FOUND) return false;
        check(status);
        return true;
    }

    /** For native methods that give either a slot or a negated status; -1 if there is none. */
    public static int slot(int answer) {
        return answer >= 0 || found(-answer) ? answer : -1;
    }

    public static RuntimeException exception(int status) {
        String message = Native.message(status);
        if (status == OUT_OF_MEMORY) throw new OutOfMemoryError("native memory has run out");
        if (status == DUPLICATE)
            message += "; remove it first, as entities are told apart by identity";
        return status == FULL ? new IllegalStateException(message)
                              : new IllegalArgumentException(message);
    }

    public static long notNegative(long count) {
        if (count < 0)
            throw new IllegalArgumentException("the count " + count +
                                               " is negative; give 0 or more");
        return count;
    }

    public static int notNegative(int count) {
        return (int)notNegative((long)count);
    }

    public static int units(int units) {
        if (units < 1)
            throw new IllegalArgumentException("a request is for 1 or more servers, not " + units);
        return units;
    }

    public static double finite(double value) {
        if (!Double.isFinite(value))
            throw new IllegalArgumentException("the value " + value + " is not finite");
        return value;
    }

    public static double priority(double priority) {
        if (Double.isNaN(priority))
            throw new IllegalArgumentException("the priority is NaN; give a number or an infinity");
        return priority;
    }
}
