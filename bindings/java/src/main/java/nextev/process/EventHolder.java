package nextev.process;

import nextev.CalendarCallback;
import nextev.EventToken;

/** Has at most one event in the calendar, and is that event's callback. */
abstract class EventHolder implements CalendarCallback {
    final Scheduler scheduler;
    private final CalendarCallback onCancel = this::noteCancelled;
    /** Null while it has no event. */
    private EventToken token;
    private boolean isMoving;

    EventHolder(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Its event is due. */
    abstract void run();

    /** The user has cancelled its event. */
    abstract void loseEvent();

    final boolean hasEvent() {
        return token != null;
    }

    /** Replaces its event, if it has one. */
    final void postAt(double time) {
        if (scheduler.isDiscarding())
            cancelEvent();
        else if (token == null || !move(time))
            token = scheduler.calendar.postEvent(this, onCancel, time);
    }

    /** True while this class, and not the user, reschedules the event. */
    final boolean isMoving() {
        return isMoving;
    }

    final void postNow() {
        postAt(scheduler.now());
    }

    final void cancelEvent() {
        EventToken old = token;
        token = null;
        if (old != null) old.cancel();
    }

    @Override
    public final void execute() {
        // The same-time statistic runs just before this, and may have replaced the event.
        if (token == null || token.isPending()) return;
        token = null;
        scheduler.hook.tellAfter(this::run);
    }

    private boolean move(double time) {
        isMoving = true;
        try {
            return token.reschedule(time);
        } finally {
            isMoving = false;
        }
    }

    private void noteCancelled() {
        if (token == null) return;
        token = null;
        scheduler.change(this::loseEvent);
    }
}
