package nextev;

import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import nextev.internal.Calendars;
import nextev.internal.Handle;

/** This package's side of {@link Calendars}. */
final class CalendarAccess implements Calendars.Access {
    @Override
    public Handle handle(Object calendar) {
        return ((BasicCalendar<?>)calendar).pending.handle;
    }

    @Override
    public long now(Object calendar) {
        return ((BasicCalendar<?>)calendar).pending.now;
    }

    @Override
    public void close(Object calendar) {
        ((BasicCalendar<?>)calendar).closeAfter(() -> {});
    }

    @Override
    public void stopWhen(Object calendar, BooleanSupplier test) {
        ((Calendar)calendar).runs.ownersStop = test;
    }

    @Override
    public void runNextIf(Object calendar, Predicate<Object> suits) {
        ((Calendar)calendar).runs.runNextIf(suits);
    }
}
