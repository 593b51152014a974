package nextev.experiment;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongFunction;
import nextev.internal.Failures;

/** Threads that run numbered jobs, and hand back their figures in the order of their numbers. */
final class Workers implements AutoCloseable {
    /** Workers run only so far ahead of a slow job, or of a slow caller. */
    private static final int AHEAD_FOR_EACH = 256;

    private final LongFunction<Map<String, Double>> job;
    private final boolean isAlone;
    private final List<Thread> threads = new ArrayList<>();

    /** It guards all that follows it. */
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition mayStart = lock.newCondition();
    private final Condition nextIsDone = lock.newCondition();
    private long handedBack;
    private long asked;
    private long started;
    /** No job from this one on will start. */
    private long end;
    /** A ring, so that a worker needs no memory to leave a job's outcome there. */
    private final Outcome[] outcomes;

    private static final class Outcome {
        Map<String, Double> figures;
        Throwable failure;

        boolean isDone() {
            return figures != null || failure != null;
        }
    }

    /**
     * The job is given a number from 0 on. It makes do with fewer threads if the JVM has no more.
     */
    Workers(LongFunction<Map<String, Double>> job, long count, int threadCount) {
        this.job = job;
        isAlone = threadCount == 1;
        end = count;
        outcomes = new Outcome[AHEAD_FOR_EACH * threadCount];
        for (int i = 0; i < outcomes.length; i++) outcomes[i] = new Outcome();
        try {
            while (threads.size() < threadCount) {
                Thread thread = new Thread(this::workOn, "nextev-experiment-" + threads.size());
                thread.setDaemon(true);
                thread.start();
                threads.add(thread);
            }
        } catch (OutOfMemoryError refused) {
            if (threads.isEmpty()) throw refused;
        }
    }

    /** Gives the figures of the next job, or throws what that threw. There must be a next one. */
    Map<String, Double> next() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            asked = handedBack + 1;
            if (isAlone) mayStart.signal();
            Outcome it = outcomeOf(handedBack);
            while (!it.isDone()) nextIsDone.await();
            Failures.rethrow(it.failure);
            Map<String, Double> figures = it.figures;
            it.figures = null;
            handedBack++;
            mayStart.signal();
            return figures;
        } finally {
            lock.unlock();
        }
    }

    /** Waits for the jobs that have started. An interrupt is passed on to them, and stays set. */
    @Override
    public void close() {
        lock.lock();
        try {
            end = 0;
            mayStart.signalAll();
        } finally {
            lock.unlock();
        }
        boolean isInterrupted = false;
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException interrupt) {
                    isInterrupted = true;
                    threads.forEach(Thread::interrupt);
                }
            }
        }
        if (isInterrupted) Thread.currentThread().interrupt();
    }

    private void workOn() {
        for (long number; (number = start()) >= 0;) {
            try {
                finish(number, job.apply(number), null);
            } catch (Throwable failure) {
                finish(number, null, failure);
            }
        }
    }

    /** Gives the number of the job to run next, or -1 if there is none. */
    private long start() {
        lock.lock();
        try {
            while (started < end && !mayStartNext()) mayStart.awaitUninterruptibly();
            // A flag that an earlier job has left must not cut this one short.
            Thread.interrupted();
            return started < end ? started++ : -1;
        } finally {
            lock.unlock();
        }
    }

    /** A single worker takes turns with the caller, so that the two may share things. */
    private boolean mayStartNext() {
        return isAlone ? started < asked : started - handedBack < outcomes.length;
    }

    private void finish(long number, Map<String, Double> figures, Throwable failure) {
        lock.lock();
        try {
            // Nobody will ask for those after a failure.
            if (failure != null) end = Math.min(end, started);
            outcomeOf(number).figures = figures;
            outcomeOf(number).failure = failure;
            if (number == handedBack) nextIsDone.signal();
        } finally {
            lock.unlock();
        }
    }

    private Outcome outcomeOf(long number) {
        return outcomes[(int)(number % outcomes.length)];
    }
}
