package nextev.process;

import java.util.LinkedHashSet;
import java.util.Set;
import nextev.internal.Failures;

/** A process: its thread, its stage, and what it waits for and holds. */
final class ProcessState extends EventHolder {
    /** A cancelled process that starts more waits than this is taken to be catching them all. */
    private static final int MOST_WAITS_WHEN_CANCELLED = 1000;
    private static final int WAITS_BETWEEN_SHALLOW_COUNTS = 64;
    private static final int WAITS_BETWEEN_DEEP_COUNTS = 4096;

    final long number;
    final Turn turn;
    final Set<Join> joiners = new LinkedHashSet<>();
    final Set<ServerWait> requests = new LinkedHashSet<>();
    // Preemptions and interrupts that came while it was not waiting. Each will end one wait.
    final Set<ServerWait> untoldPreemptions = new LinkedHashSet<>();
    private long untoldInterrupts;

    private Runnable body;
    private Stage stage = Stage.READY;
    /** Null unless it is waiting. */
    private Wait wait;
    private boolean hasReturned;
    private boolean hasDeepStack;
    private int waits;
    private int waitsWhenCancelled;

    ProcessState(Scheduler scheduler, long number, Runnable body) {
        super(scheduler);
        this.number = number;
        this.body = body;
        turn = new Turn(Threads.create("nextev-process-" + number, this::live));
    }

    boolean is(Stage it) {
        return stage == it;
    }

    boolean isAlive() {
        return stage != Stage.CANCELLED && stage != Stage.ENDED;
    }

    Wait presentWait() {
        return wait;
    }

    Wake outcomeForJoiners() {
        return hasReturned ? Wake.DONE : Wake.REFUSED;
    }

    void become(Stage next) {
        assert stage.mayBecome(next) : stage + " to " + next;
        assert (next == Stage.WAITING) == (wait != null);
        stage = next;
    }

    /** On its own thread. Returns once the wait is over, and it has the turn again. */
    void suspendIn(Wait it) {
        wait = it;
        become(Stage.WAITING);
        scheduler.turns.suspend(this);
        throwIfCancelled();
    }

    void stopWaiting(Stage next) {
        wait = null;
        become(next);
    }

    void interrupt() {
        if (!cutShort(Wake.INTERRUPTED)) untoldInterrupts++;
    }

    /** Ends its present wait, and says whether it had one. */
    boolean cutShort(Wake why) {
        if (wait == null) return false;
        wait.end(why);
        return true;
    }

    boolean hasUntold() {
        return untoldInterrupts > 0 || !untoldPreemptions.isEmpty();
    }

    /** Uses up a preemption that it has not been told of, or else an interrupt. */
    Wake takeUntold() {
        assert hasUntold();
        if (untoldPreemptions.isEmpty()) {
            untoldInterrupts--;
            return Wake.INTERRUPTED;
        }
        untoldPreemptions.remove(untoldPreemptions.iterator().next());
        return Wake.PREEMPTED;
    }

    /** On its own thread, at each wait. */
    void throwIfCancelled() {
        if (stage != Stage.CANCELLED) return;
        if (waitsWhenCancelled++ < MOST_WAITS_WHEN_CANCELLED) throw new Cancellation();
        end(new IllegalStateException(
                    this + " goes on waiting although it has been cancelled, at " +
                    WaitReport.placeOf(this) +
                    ", so it is parked for good; do not catch or replace the Error that cancels it"),
            false);
        turn.await();
        throw new AssertionError("a process that has ended was given the turn");
    }

    /** On its own thread, before each wait. */
    void requireHeadroom() {
        Headroom.requireHeap();
        // Checking the stack makes a hold a third slower, so that starts once it is found deep.
        if (hasDeepStack) Headroom.requireStack();
        int period = hasDeepStack ? WAITS_BETWEEN_DEEP_COUNTS : WAITS_BETWEEN_SHALLOW_COUNTS;
        if (++waits % period != 0) return;
        boolean isDeep = Headroom.checkDepth();
        if (isDeep) hasDeepStack = true;
    }

    /** Whether its event can run on another process's thread. A test must run on the driver. */
    boolean hasPlainEvent() {
        return !(wait instanceof TestWait);
    }

    @Override
    void run() {
        Wait it = wait;
        if (it == null) {
            become(Stage.RUNNING);
        } else {
            Wake why = it.outcomeOfTimer();
            // A test must change nothing, but one that does may have ended its own wait.
            if (it.isOver()) return;
            it.endFor(Stage.RUNNING, why);
        }
        scheduler.turns.resume(this);
    }

    @Override
    void loseEvent() {
        scheduler.cancel(this);
    }

    @Override
    public String toString() {
        return turn.thread.getName();
    }

    /** All that its thread does. */
    private void live() {
        turn.await();
        Throwable thrown = stage == Stage.RUNNING ? runBody() : null;
        body = null;
        hasReturned = stage == Stage.RUNNING && thrown == null;
        end(thrown, true);
    }

    /**
     * Gives what it throws, or null. This makes no lambda, since the heap may be full. {@link
     * WaitReport#placeOf} relies on there being no frame of another package under the body.
     */
    private Throwable runBody() {
        try {
            body.run();
            // Ending takes heap too, and the body may have filled it since its last wait.
            if (stage == Stage.RUNNING) Headroom.requireHeap();
            return null;
        } catch (Throwable thrown) {
            return thrown;
        } finally {
            Headroom.freeReserveIfHeapIsFull();
        }
    }

    /** It passes the turn on, even if ending the process throws. */
    private void end(Throwable thrown, boolean threadEnds) {
        Throwable failure = thrown;
        try {
            failure = Cancellation.failureIn(thrown);
            if (threadEnds) scheduler.threads.noteEnding(turn.thread);
            become(Stage.ENDED);
            scheduler.noteEnd(this);
        } catch (Throwable another) {
            failure = Failures.both(failure, another);
        } finally {
            scheduler.turns.passOnForGood(failure);
        }
    }
}
