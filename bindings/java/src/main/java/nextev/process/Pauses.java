package nextev.process;

import java.util.concurrent.locks.LockSupport;

/**
 * The JVM never preempts a virtual thread, so a long run would starve all others. A mere yield does
 * not let them in, so a run pauses now and then. That depends on the real clock, so a model must
 * not be able to tell.
 */
final class Pauses {
    private static final int CALLS_BETWEEN_LOOKS_AT_THE_CLOCK = 256;
    private static final long NANOSECONDS_BETWEEN_PAUSES = 10_000_000;
    private static final long NANOSECONDS_OF_A_PAUSE = 50_000;

    private int calls;
    private long pausedAt = System.nanoTime();

    /** For the thread that has the turn. */
    void pauseIfDue() {
        if (!Threads.ARE_VIRTUAL || ++calls % CALLS_BETWEEN_LOOKS_AT_THE_CLOCK != 0) return;
        if (System.nanoTime() - pausedAt < NANOSECONDS_BETWEEN_PAUSES) return;
        pause();
        pausedAt = System.nanoTime();
    }

    private static void pause() {
        boolean isInterrupted = Thread.interrupted();
        try {
            // An interrupt also makes the next park return at once.
            if (isInterrupted) LockSupport.parkNanos(1);
            LockSupport.parkNanos(NANOSECONDS_OF_A_PAUSE);
        } catch (StackOverflowError tooDeep) {
            // A virtual thread with a very deep stack cannot park, and goes on with no pause.
        }
        if (isInterrupted) Thread.currentThread().interrupt();
    }
}
