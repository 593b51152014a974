package nextev.process;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * The JVM never preempts a virtual thread, so a long run would starve all others. A mere yield does
 * not let them in, so a run pauses now and then. That depends on the real clock, so a model must
 * not be able to tell.
 *
 * <p>The JVM serves threads that come back from a pause for as long as there are any, and only then
 * those that a platform thread has woken. So each pause starts with a <em>lull</em>, in which no
 * other run comes back either. The more runs there are to hold back, the longer it is.
 */
final class Pauses {
    private static final int CALLS_BETWEEN_LOOKS_AT_THE_CLOCK = 256;
    // These three are in nanoseconds.
    private static final long BETWEEN_PAUSES = 10_000_000;
    private static final long LULL_FOR_EACH_RUN = 50_000;
    private static final long LONGEST_LULL = 500_000;

    private static final AtomicInteger pausedRuns = new AtomicInteger();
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
        long lull = Math.min(LULL_FOR_EACH_RUN * pausedRuns.incrementAndGet(), LONGEST_LULL);
        long end = System.nanoTime() + lull;
        endOfLull = end;
        try {
            // The runs that have waited longer go first.
            parkUntil(end + LULL_FOR_EACH_RUN);
            parkUntil(endOfLull);
        } catch (StackOverflowError tooDeep) {
            // A virtual thread with a very deep stack cannot park, and goes on with no pause.
        } finally {
            pausedRuns.decrementAndGet();
            if (isInterrupted) Thread.currentThread().interrupt();
        }
    }

    private static void parkUntil(long end) {
        for (long left; (left = end - System.nanoTime()) > 0;) LockSupport.parkNanos(left);
    }
}
