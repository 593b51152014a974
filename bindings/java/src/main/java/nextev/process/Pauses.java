package nextev.process;

import java.util.concurrent.locks.LockSupport;

/**
 * The JVM never preempts a virtual thread, so a long run would starve all others. A mere yield does
 * not let them in, so a run pauses now and then. That depends on the real clock, so a model must
 * not be able to tell.
 *
 * <p>The JVM serves threads that come back from a pause for as long as there are any, and only then
 * those that a platform thread has woken. So each pause starts with a <em>lull</em>, in which no
 * other run comes back either.
 */
final class Pauses {
    private static final int CALLS_BETWEEN_LOOKS_AT_THE_CLOCK = 256;
    // These three are in nanoseconds.
    private static final long BETWEEN_PAUSES = 10_000_000;
    private static final long LULL = 50_000;
    /** It outlasts its own lull, so that the runs which have waited longer go first. */
    private static final long PAUSE = 2 * LULL;

    private static volatile long endOfLull = System.nanoTime();

    private int calls;
    private long pausedAt = System.nanoTime();

    /** For the thread that has the turn. */
    void pauseIfDue() {
        if (!Threads.ARE_VIRTUAL || ++calls % CALLS_BETWEEN_LOOKS_AT_THE_CLOCK != 0) return;
        if (System.nanoTime() - pausedAt < BETWEEN_PAUSES) return;
        pause();
        pausedAt = System.nanoTime();
    }

    private static void pause() {
        // A thread cannot park while its interrupt flag is set.
        boolean isInterrupted = Thread.interrupted();
        long start = System.nanoTime();
        endOfLull = start + LULL;
        try {
            parkUntil(start + PAUSE);
            parkUntil(endOfLull);
        } catch (StackOverflowError tooDeep) {
            // A virtual thread with a very deep stack cannot park, and goes on with no pause.
        }
        if (isInterrupted) Thread.currentThread().interrupt();
    }

    private static void parkUntil(long end) {
        for (long left; (left = end - System.nanoTime()) > 0;) LockSupport.parkNanos(left);
    }
}
