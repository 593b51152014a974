package nextev.process;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadFactory;

/** Makes a simulation's threads, and sees that none outlasts the call in which it has ended. */
final class Threads {
    static final boolean ARE_VIRTUAL = Runtime.version().feature() >= 21;
    private static final ThreadFactory FACTORY = ARE_VIRTUAL ? virtualThreads() : Thread::new;

    /** Those that have done their work, but may still be alive. */
    private final Deque<Thread> ending = new ArrayDeque<>();

    /** By reflection, since the same jar must load on Java 17. */
    private static ThreadFactory virtualThreads() {
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            Class<?> type = Class.forName("java.lang.Thread$Builder");
            return (ThreadFactory)type.getMethod("factory").invoke(builder);
        } catch (ReflectiveOperationException impossible) {
            throw new ExceptionInInitializerError(impossible);
        }
    }

    /** The thread has not been started, and does not keep the JVM from exiting. */
    static Thread create(String name, Runnable work) {
        Thread thread = FACTORY.newThread(work);
        thread.setName(name);
        thread.setDaemon(true);
        return thread;
    }

    void noteEnding(Thread thread) {
        while (!ending.isEmpty() && !ending.peek().isAlive()) ending.remove();
        ending.add(thread);
    }

    /** An interrupt does not cut this short, and stays set. */
    void joinEnding() {
        boolean isInterrupted = false;
        while (!ending.isEmpty()) {
            try {
                ending.peek().join();
                ending.remove();
            } catch (InterruptedException interrupt) {
                isInterrupted = true;
            } catch (OutOfMemoryError full) {
                // Joining takes heap only while the thread is alive.
                Thread.yield();
            }
        }
        if (isInterrupted) Thread.currentThread().interrupt();
    }
}
