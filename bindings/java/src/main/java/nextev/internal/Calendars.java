package nextev.internal;

import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** How a calendar's followers, which are in another package, reach what it keeps from users. */
public final class Calendars {
    private static Function<Object, Handle> handles;
    private static ToLongFunction<Object> times;

    private Calendars() {}

    /** The calendars' base class calls this before there is any calendar. */
    public static void open(Function<Object, Handle> handle, ToLongFunction<Object> now) {
        handles = handle;
        times = now;
    }

    public static Handle handle(Object calendar) {
        Objects.requireNonNull(calendar, "the calendar is null");
        return handles.apply(calendar);
    }

    /** As bits, even once it is closed. */
    public static long now(Object calendar) {
        return times.applyAsLong(calendar);
    }
}
