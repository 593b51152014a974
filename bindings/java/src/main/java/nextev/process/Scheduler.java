package nextev.process;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import nextev.internal.Calendars;
import nextev.internal.Failures;

/** The processes of one simulation, and how they are started, run and cancelled. */
final class Scheduler {
    final TraceHook hook = new TraceHook(this);
    final Threads threads = new Threads();
    final SimulationCalendar calendar = new SimulationCalendar(this);
    final Turns turns = new Turns(calendar, hook, threads);
    final Waitables waitables = new Waitables();
    /** In the order in which they were spawned. */
    final NavigableSet<ProcessState> living =
            new TreeSet<>(Comparator.comparingLong(process -> process.number));

    private final Pauses pauses = new Pauses();
    private long spawned;
    private boolean isDiscarding;
    /** Whether a call is under way in which the user's code may run. */
    private final AtomicBoolean isBusy = new AtomicBoolean();
    private volatile boolean shouldClose;
    private volatile boolean isClosed;

    Scheduler() {
        Headroom.requireHeap();
        Calendars.stopWhen(calendar, this::mustStop);
    }

    /** A run asks this before each event. */
    private boolean mustStop() {
        if (shouldClose) return true;
        Headroom.requireHeap();
        if (turns.isOnDriver()) pauses.pauseIfDue();
        return turns.isCallerInterrupted();
    }

    double now() {
        return calendar.nowDouble();
    }

    /** While all processes are being cancelled, nobody is served and nobody gets an event. */
    boolean isDiscarding() {
        return isDiscarding;
    }

    void requireOpen() {
        if (isClosed) throw new IllegalStateException("already closed");
    }

    /** The process that calls this, and may wait. */
    ProcessState waiter() {
        ProcessState process = presentProcess("wait");
        process.throwIfCancelled();
        if (hook.isTelling()) throw new IllegalStateException("a trace hook cannot wait");
        process.requireHeadroom();
        pauses.pauseIfDue();
        return process;
    }

    ProcessState presentProcess(String deed) {
        ProcessState process = turns.presentProcess();
        if (process != null) return process;
        requireOpen();
        throw new IllegalStateException(
                "only a process of the same simulation can " + deed +
                ", and not an event, another thread or a process of another simulation");
    }

    ProcessState spawn(Runnable body) {
        requireOpen();
        Headroom.requireHeap();
        ProcessState process = new ProcessState(this, ++spawned, body);
        // A virtual thread starts when it first runs. The JVM may refuse any other, and should do
        // so here, where nothing has changed yet.
        if (!Threads.ARE_VIRTUAL) process.turn.start();
        living.add(process);
        change(process::postNow);
        return process;
    }

    /** It throws any exception that leaves the process as it is unwound. */
    void cancel(ProcessState process) {
        assert process.isAlive();
        living.remove(process);
        if (process.is(Stage.RUNNING)) {
            process.become(Stage.CANCELLED);
            return;
        }
        if (process.is(Stage.WAITING)) {
            process.presentWait().endFor(Stage.CANCELLED, Wake.REFUSED);
        } else {
            process.become(Stage.CANCELLED);
            process.cancelEvent();
        }
        turns.unwind(process);
    }

    void noteEnd(ProcessState process) {
        living.remove(process);
        for (ServerWait leftOpen : process.requests) waitables.keep(leftOpen.servers);
        while (!process.joiners.isEmpty())
            process.joiners.iterator().next().end(process.outcomeForJoiners());
    }

    /** Makes a change that may post or cancel the events of processes. */
    void change(Runnable work) {
        Runnable workAndTell = () -> hook.tellAfter(work);
        if (!isBusy.get() && isBusy.compareAndSet(false, true))
            makeBusyCall(workAndTell);
        else
            workAndTell.run();
    }

    /** Does what may run many processes, and so may not be done from inside one. */
    void drive(Runnable work) {
        requireOpen();
        Runnable driveWork = () -> turns.drive(work);
        if (!isBusy.compareAndSet(false, true)) {
            throw new IllegalStateException(
                    "not allowed from a process or an event, or during a run; call stop(), and do it once the run has returned");
        }
        makeBusyCall(driveWork);
    }

    void reset(Runnable resetCalendar) {
        drive(() -> discardAll(resetCalendar, Waitable::reset));
    }

    /** If a run or another call is under way, that call does the closing before it returns. */
    void close() {
        shouldClose = true;
        // The calls before endBusyCall take heap too, when the JVM first links them.
        Headroom.freeReserveIfHeapIsFull();
        ProcessState process = turns.presentProcess();
        if (process != null && process.isAlive()) cancel(process);
        if (isBusy.compareAndSet(false, true)) endBusyCall();
    }

    /**
     * It allocates nothing before {@link #endBusyCall}, so that a full heap cannot prevent that.
     */
    private void makeBusyCall(Runnable work) {
        assert isBusy.get();
        Throwable failure = Headroom.failureOf(work);
        try {
            endBusyCall();
        } catch (Throwable another) {
            failure = Failures.both(failure, another);
        }
        Failures.rethrow(failure);
    }

    private void endBusyCall() {
        boolean closes = shouldClose && !isClosed;
        // The model may have filled the heap since it called close().
        if (closes) Headroom.freeReserveIfHeapIsFull();
        try {
            if (closes) turns.drive(this::closeNow);
        } finally {
            threads.joinEnding();
            isBusy.set(false);
        }
        // Another thread may have asked just now.
        if (shouldClose && !closes && !isClosed) close();
    }

    private void closeNow() {
        Runnable closeCalendar = () -> {
            Calendars.close(calendar);
            isClosed = true;
        };
        discardAll(closeCalendar, Waitable::close);
    }

    /** Takes every step, whatever an earlier one has thrown. */
    private void discardAll(Runnable discardEvents, Consumer<Waitable> discardWaitable) {
        isDiscarding = true;
        Throwable failure = cancelAll();
        failure = Failures.both(failure, Failures.of(discardEvents));
        // That has called the same-time statistic, which may have spawned more.
        failure = Failures.both(failure, cancelAll());
        failure =
                Failures.both(failure, Failures.of(() -> waitables.all().forEach(discardWaitable)));
        isDiscarding = false;
        Failures.rethrow(failure);
    }

    /** Gives what the processes have thrown, or null. */
    private Throwable cancelAll() {
        Throwable failure = null;
        // The newest first, since it may use what the one that spawned it is about to close.
        while (!living.isEmpty())
            failure = Failures.both(failure, Failures.of(() -> cancel(living.last())));
        return failure;
    }
}
