package nextev.process;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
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

    private long spawned;
    private boolean isDiscarding;
    /** Whether a call is under way in which the user's code may run. */
    private final AtomicBoolean isBusy = new AtomicBoolean();
    private volatile boolean shouldClose;
    private volatile boolean isClosed;

    Scheduler() {
        Calendars.stopWhen(calendar, this::mustStop);
    }

    /** A run asks this before each event. */
    private boolean mustStop() {
        if (turns.isOnDriver()) turns.letOthersRun();
        return shouldClose || turns.isCallerInterrupted();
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
        turns.letOthersRun();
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
        boolean isOutermost = !isBusy.get() && isBusy.compareAndSet(false, true);
        Throwable failure = Failures.of(() -> hook.tellAfter(work));
        if (isOutermost) failure = Failures.both(failure, Failures.of(this::endBusyCall));
        Failures.rethrow(failure);
    }

    /** Does what may run many processes, and so may not be done from inside one. */
    void drive(Runnable work) {
        requireOpen();
        if (!isBusy.compareAndSet(false, true)) {
            throw new IllegalStateException(
                    "not allowed from a process or an event, or during a run; call stop(), and do it once the run has returned");
        }
        Throwable failure = Failures.of(() -> turns.drive(work));
        Failures.rethrow(Failures.both(failure, Failures.of(this::endBusyCall)));
    }

    void reset(Runnable resetCalendar) {
        Runnable resetTheRest = () -> {
            try {
                resetCalendar.run();
            } finally {
                waitables.all().forEach(Waitable::reset);
            }
        };
        drive(() -> discardAll(resetTheRest));
    }

    /** If a call is under way, that closes the simulation before it returns. */
    void close() {
        shouldClose = true;
        ProcessState process = turns.presentProcess();
        if (process != null && process.isAlive()) cancel(process);
        if (isBusy.compareAndSet(false, true)) endBusyCall();
    }

    private void endBusyCall() {
        boolean closes = shouldClose && !isClosed;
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
        discardAll(() -> {
            Calendars.close(calendar);
            isClosed = true;
            waitables.all().forEach(Waitable::close);
        });
    }

    /** Cancels every process, whatever they throw, and then does the rest. */
    private void discardAll(Runnable rest) {
        isDiscarding = true;
        Throwable failure = null;
        // The newest first, since it may use what the one that spawned it is about to close.
        while (!living.isEmpty())
            failure = Failures.both(failure, Failures.of(() -> cancel(living.last())));
        failure = Failures.both(failure, Failures.of(rest));
        isDiscarding = false;
        Failures.rethrow(failure);
    }
}
