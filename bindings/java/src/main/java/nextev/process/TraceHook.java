package nextev.process;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BiConsumer;
import nextev.Calendar;
import nextev.ScheduledEvent;
import nextev.internal.Failures;

/**
 * The user's trace hook may do anything. So it hears of the processes' events only once the state
 * is consistent again.
 */
final class TraceHook {
    private final Queue<Runnable> untold = new ArrayDeque<>();
    private final Scheduler scheduler;
    private boolean isTelling;

    TraceHook(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Gives what the calendar should call in place of the user's hook. */
    BiConsumer<Calendar.Action, ScheduledEvent>
    wrap(BiConsumer<Calendar.Action, ScheduledEvent> hook) {
        return (action, event) -> {
            // As on any calendar, a reset or a close drops events in silence.
            if (scheduler.isDiscarding()) return;
            untold.add(() -> hook.accept(action, event));
            boolean mustWait = event.process() instanceof EventHolder holder &&
                               (action != Calendar.Action.RESCHEDULE || holder.isMoving());
            if (!mustWait) tell();
        };
    }

    boolean isTelling() {
        return isTelling;
    }

    boolean hasUntold() {
        return !untold.isEmpty();
    }

    void tellAfter(Runnable work) {
        Throwable failure = Failures.of(work);
        if (hasUntold()) failure = Failures.both(failure, Failures.of(this::tell));
        Failures.rethrow(failure);
    }

    /** Tells the hook everything, even if it throws. */
    void tell() {
        if (isTelling) return;
        isTelling = true;
        Throwable failure = null;
        while (hasUntold()) failure = Failures.both(failure, Failures.of(untold.remove()));
        isTelling = false;
        Failures.rethrow(failure);
    }
}
