package ikr.simlib.events.time;

import ikr.simlib.events.CalendarCallback;
import ikr.simlib.events.EventToken;
import ikr.simlib.events.calendar.Calendar;
import ikr.simlib.exceptions.SimulationException;
import nextev.ValueCalendar;

/**
 * A calendar for IKR SimLib 4.0.0: {@code Calendar.setInstance(new NextevCalendar())}. It is in the
 * package of IKR's times because only that can read their ticks.
 */
public final class NextevCalendar extends Calendar {
    private final ValueCalendar<Event> calendar = new ValueCalendar<>();

    /** An empty calendar. */
    public NextevCalendar() {}

    @Override
    public EventToken postEvent(CalendarCallback process, CalendarCallback cancel, PointInTime time,
                                int priority) {
        Event event = new Event(process, cancel, time);
        event.token = calendar.post(time.getValue(), priority, event);
        return event;
    }

    @Override
    public void processNextEvent() {
        Event event = required(calendar.pop());
        countAt(event.time);
        systemTime = event.time;
        event.hasRun = true;
        if (event.process != null) event.process.execute();
    }

    @Override
    public boolean isEventAvailable() {
        return calendar.isEventAvailable();
    }

    @Override
    public PointInTime peekNextEventTime() {
        return required(calendar.peek()).time;
    }

    @Override
    public void cancelAllEvents() {
        for (ValueCalendar.Entry<Event> entry : calendar.events(Integer.MAX_VALUE))
            if (entry.value().isPending()) entry.value().cancel();
        // As in the kit, what their callbacks have posted is dropped with no callback.
        calendar.cancelAllEvents();
    }

    private void countAt(PointInTime time) {
        if (time.equals(systemTime)) {
            concurrentEvents++;
        } else if (eventsWithSameTimeStat != null) {
            eventsWithSameTimeStat.update((double)concurrentEvents);
            concurrentEvents = 1;
        }
    }

    private static Event required(Event event) {
        if (event == null) throw new SimulationException("no such event is pending");
        return event;
    }

    private final class Event implements EventToken {
        final CalendarCallback process;
        final CalendarCallback cancel;
        final PointInTime time;
        long token;
        boolean hasRun;
        boolean isCancelled;

        Event(CalendarCallback process, CalendarCallback cancel, PointInTime time) {
            this.process = process;
            this.cancel = cancel;
            this.time = time;
        }

        @Override
        public void cancel() {
            required(calendar.cancel(token)).isCancelled = true;
            if (cancel != null) cancel.execute();
        }

        @Override
        public boolean isPending() {
            return !hasRun && !isCancelled;
        }

        @Override
        public boolean hasBeenExecuted() {
            return hasRun;
        }

        @Override
        public boolean hasBeenCancelled() {
            return isCancelled;
        }
    }
}
