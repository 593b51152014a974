package nextev.process;

import java.util.function.BiConsumer;
import java.util.function.Supplier;
import nextev.Calendar;
import nextev.Clock;
import nextev.PointInTime;
import nextev.ScheduledEvent;
import nextev.internal.Times;

/** A simulation's calendar, which leaves to the scheduler all that concerns its processes. */
final class SimulationCalendar extends Calendar {
    private final Scheduler scheduler;

    SimulationCalendar(Scheduler scheduler) {
        super(Clock.F64);
        this.scheduler = scheduler;
    }

    @Override
    public Outcome run() {
        return drive(super::run);
    }

    @Override
    public Outcome runAtMost(long count) {
        return drive(() -> super.runAtMost(count));
    }

    @Override
    public Outcome runUntil(PointInTime time) {
        return drive(() -> super.runUntil(time));
    }

    @Override
    public Outcome runUntil(long time) {
        return drive(() -> super.runUntil(time));
    }

    @Override
    public Outcome runUntil(double time) {
        return drive(() -> super.runUntil(time));
    }

    @Override
    public Outcome runBefore(PointInTime time) {
        return drive(() -> super.runBefore(time));
    }

    @Override
    public Outcome runBefore(long time) {
        return drive(() -> super.runBefore(time));
    }

    @Override
    public Outcome runBefore(double time) {
        return drive(() -> super.runBefore(time));
    }

    @Override
    public void processNextEvent() {
        scheduler.drive(super::processNextEvent);
    }

    @Override
    public ScheduledEvent popNextEvent() {
        throw new IllegalStateException(
                "a simulation's events cannot be popped, since a process would be left without its own; call step()");
    }

    @Override
    public ScheduledEvent popNextEventUntil(PointInTime time) {
        return popNextEvent();
    }

    @Override
    public void reset() {
        resetTo(0.0);
    }

    @Override
    public void resetTo(long time) {
        resetTo(Double.longBitsToDouble(Times.F64.bits(time)));
    }

    @Override
    public void resetTo(double time) {
        // These two refuse what the reset itself would, before any process has been cancelled.
        Times.F64.bits(time);
        advanceTo(nowDouble());
        scheduler.reset(() -> super.resetTo(time));
    }

    @Override
    public void setTrace(BiConsumer<Action, ScheduledEvent> hook) {
        super.setTrace(hook == null ? null : scheduler.hook.wrap(hook));
    }

    @Override
    public void close() {
        scheduler.close();
    }

    boolean stepItself() {
        boolean hasEvent = isEventAvailable();
        if (hasEvent) super.processNextEvent();
        return hasEvent;
    }

    private Outcome drive(Supplier<Outcome> run) {
        Outcome[] outcome = new Outcome[1];
        scheduler.drive(() -> outcome[0] = run.get());
        return outcome[0];
    }
}
