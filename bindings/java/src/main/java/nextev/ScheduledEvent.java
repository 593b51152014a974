package nextev;

/**
 * A copy of what a {@link Calendar} knows of an event.
 *
 * @param token what posting it returned
 * @param time when it runs
 * @param priority among events of one time, the higher runs first
 * @param process what it does when it runs, or null
 * @param cancel what it does when it is cancelled, or null
 */
public record ScheduledEvent(EventToken token, PointInTime time, long priority,
                             CalendarCallback process, CalendarCallback cancel) {}
