package nextev.process;

import java.util.concurrent.locks.LockSupport;

/**
 * A thread's right to run. Just one thread of a simulation has it, and gives it to the next. What a
 * thread did before it gave the turn is visible to the one that gets it.
 */
final class Turn {
    final Thread thread;
    private boolean isStarted;
    private volatile boolean isGiven;
    /** {@link #await} must clear the interrupt flag in order to park, and remembers it here. */
    private volatile boolean keepsInterrupt;

    /** For the present thread. */
    Turn() {
        thread = Thread.currentThread();
        isStarted = true;
    }

    /** For a thread that has not started. A process's must begin with {@link #await}. */
    Turn(Thread unstarted) {
        thread = unstarted;
    }

    void start() {
        isStarted = true;
        thread.start();
    }

    void give() {
        isGiven = true;
        if (isStarted)
            LockSupport.unpark(thread);
        else
            start();
    }

    /** An interrupt does not cut this short, and stays set. */
    void await() {
        assert Thread.currentThread() == thread;
        while (!isGiven) {
            park();
            if (thread.isInterrupted()) {
                keepsInterrupt = true;
                Thread.interrupted();
            }
        }
        isGiven = false;
        if (keepsInterrupt) {
            thread.interrupt();
            keepsInterrupt = false;
        }
    }

    private void park() {
        try {
            LockSupport.park(this);
        } catch (StackOverflowError tooDeep) {
            // A virtual thread with a very deep stack cannot park, and must not go on out of turn.
            while (!isGiven) Thread.onSpinWait();
        }
    }

    /**
     * {@link #await} notes an interrupt before it clears the flag, so this reads the flag first.
     */
    boolean isInterrupted() {
        return thread.isInterrupted() || keepsInterrupt;
    }
}
