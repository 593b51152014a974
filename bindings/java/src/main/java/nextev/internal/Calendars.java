package nextev.internal;

import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** How the classes of other packages reach what a calendar keeps from users. */
public final class Calendars {
    /** The methods below say what these do. */
    public interface Access {
        Handle handle(Object calendar);
        long now(Object calendar);
        void close(Object calendar);
        void stopWhen(Object calendar, BooleanSupplier test);
        void runNextIf(Object calendar, Predicate<Object> suits);
    }

    private static Access access;

    private Calendars() {}

    /** The calendars' base class calls this before there is any calendar. */
    public static void open(Access given) {
        access = given;
    }

    public static Handle handle(Object calendar) {
        return access.handle(Objects.requireNonNull(calendar, "the calendar is null"));
    }

    /** As bits, even once it is closed. */
    public static long now(Object calendar) {
        return access.now(calendar);
    }

    /** Closes one that does not run, even from one of its callbacks. */
    public static void close(Object calendar) {
        access.close(calendar);
    }

    /** Has each run stop before any event at which the test holds. */
    public static void stopWhen(Object calendar, BooleanSupplier test) {
        access.stopWhen(calendar, test);
    }

    /**
     * While an event of a run waits, runs the one that the run would come to next, if its callback
     * suits. It does nothing if the run would end first, or if anybody observes the events.
     */
    public static void runNextIf(Object calendar, Predicate<Object> suits) {
        access.runNextIf(calendar, suits);
    }
}
