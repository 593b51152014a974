package nextev.process;

import nextev.CalendarCallback;
import nextev.EventToken;

/** Has at most one event in the calendar, and is that event's callback. */
abstract class EventHolder implements CalendarCallback {
    final Scheduler scheduler;
    private final CalendarCallback onCancel = this::noteCancelled;
    /** Null while it has no event. */
    private EventToken token;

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
        else if (token == null)
            token = scheduler.calendar.postEvent(this, onCancel, time);
        else
            token.reschedule(time);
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
        if (token == null) return;
        token = null;
        scheduler.hook.tellAfter(this::run);
    }

    private void noteCancelled() {
        if (token == null) return;
        token = null;
        scheduler.change(this::loseEvent);
    }
}
