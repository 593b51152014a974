package nextev.internal;

import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import nextev.BasicCalendar;

/** How a calendar's followers, which are in another package, reach what it keeps from users. */
public final class Calendars {
    private static Function<BasicCalendar<?>, Handle> handles;
    private static ToLongFunction<BasicCalendar<?>> times;

    private Calendars() {}

    /** BasicCalendar calls this before there is any calendar. */
    public static void open(Function<BasicCalendar<?>, Handle> handle,
                            ToLongFunction<BasicCalendar<?>> now) {
        handles = handle;
        times = now;
    }

    public static Handle handle(BasicCalendar<?> calendar) {
        Objects.requireNonNull(calendar, "the calendar is null");
        return handles.apply(calendar);
    }

    /** As bits, even once it is closed. */
    public static long now(BasicCalendar<?> calendar) {
        return times.applyAsLong(calendar);
    }
}
