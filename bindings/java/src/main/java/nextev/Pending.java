package nextev;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.LongToIntFunction;
import nextev.internal.Handle;
import nextev.internal.Native;
import nextev.internal.Slots;
import nextev.internal.Status;
import nextev.internal.Times;

/**
 * A calendar's pending events: posting, finding, moving and cancelling them. Each has a first
 * object, which is its callback or its value, and perhaps a cancel callback. Users see it as an E.
 */
final class Pending<E> {
    enum Where { AT, IN, AHEAD, EVERY }

    /** In the order of the public constants. */
    enum Action { POST, RESCHEDULE, CANCEL, RUN }

    interface Describer<E> {
        E describe(Pending<E> pending, long token, PointInTime time, long priority, Object first,
                   CalendarCallback cancel);
    }

    final Clock clock;
    final Times times;
    final Handle handle;
    final Mailbox mailbox;
    final Slots<Object> slots = new Slots<>();
    /** Callbacks that are open, but for that of the event being run. They may be on any thread. */
    final AtomicInteger callbacks = new AtomicInteger();
    private final Describer<E> describer;
    long now;
    boolean hasPassive;
    BiConsumer<Action, E> trace;

    Pending(Clock clock, Describer<E> describer) {
        this.clock = clock;
        times = Times.of(clock);
        this.describer = describer;
        handle = new Handle(Native.calendarNew(times.constant()), Native::calendarFree);
        mailbox = handle.call(held -> new Mailbox(held, clock));
    }

    long bits(long time) {
        return times.bits(time);
    }

    long bits(double time) {
        return times.bits(time);
    }

    long bits(PointInTime time) {
        return time.bitsOn(times);
    }

    long post(Where where, long time, long period, long priority, Object first,
              CalendarCallback cancel) {
        long token, held = handle.enter();
        E traced = null;
        try {
            int slot = slots.add(first, cancel);
            if (where == Where.IN)
                token = Native.postIn(held, time, priority, slot);
            else if (where == Where.AT)
                token = Native.post(held, time, priority, slot);
            else if (where == Where.AHEAD)
                token = Native.postAhead(held, time, priority, slot);
            else
                token = Native.postEvery(held, time, period, priority, slot);
            if (token == 0) {
                slots.remove(slot);
                throw refusal(mailbox.refusal(), where, time, period);
            }
            if (trace != null) traced = describe(Native.get(held, token));
        } finally {
            handle.exit();
        }
        report(Action.POST, traced);
        return token;
    }

    RuntimeException refusal(int status, Where where, long time, long period) {
        String given = times.text(time), present = times.text(now);
        if (status == Status.TIME_IN_PAST && where == Where.IN) {
            return new TimeInconsistencyException("the delay " + given +
                                                  " is negative, and so in the past of " + present +
                                                  "; give 0 or more");
        } else if (status == Status.TIME_IN_PAST) {
            return new TimeInconsistencyException(times.inPast(time, now));
        } else if (status == Status.INVALID_TIME && where == Where.EVERY) {
            return new IllegalArgumentException("the period " + times.text(period) +
                                                " is not above 0");
        } else if (status == Status.INVALID_TIME) {
            return new IllegalArgumentException("the delay " + given + " from " + present +
                                                " passes the latest time; use coarser units");
        }
        return Status.exception(status);
    }

    boolean isPending(long token) {
        return handle.call(held -> Native.get(held, token) >= 0);
    }

    /** Null if it is not pending. */
    E get(long token) {
        return handle.call(held -> describe(Native.get(held, token)));
    }

    E peek() {
        return handle.call(held -> describe(Native.peek(held)));
    }

    /** The event that the last native call found in this slot; null if it found none. */
    E describe(int slot) {
        if (slot < 0) return null;
        return describer.describe(this, mailbox.token(), new PointInTime(clock, mailbox.time()),
                                  mailbox.priority(), slots.first(slot),
                                  (CalendarCallback)slots.second(slot));
    }

    /** In running order. */
    long[] tokens(int most) {
        return handle.call(held -> {
            long[] tokens = new long[Math.min(Status.notNegative(most), slots.size())];
            Status.check(Native.tokens(held, tokens));
            return tokens;
        });
    }

    Iterator<E> scan() {
        handle.requireOpen();
        return new Iterator<>() {
            private long cursor;
            private E next;

            @Override
            public boolean hasNext() {
                if (next == null && cursor >= 0) handle.run(this::step);
                return next != null;
            }

            private void step(long held) {
                next = describe(Native.scan(held, cursor));
                cursor = next == null ? -1 : mailbox.cursor();
            }

            @Override
            public E next() {
                if (!hasNext()) throw new NoSuchElementException();
                E event = next;
                next = null;
                return event;
            }
        };
    }

    /** Returns the event's first object, or {@code missing} if it is not pending. */
    Object cancel(long token, Object missing) {
        long held = handle.enter();
        Object first;
        CalendarCallback cancel;
        E traced;
        try {
            int slot = Native.cancel(held, token);
            if (slot < 0) return missing;
            traced = trace == null ? null : describe(slot);
            cancel = (CalendarCallback)slots.second(slot);
            first = slots.remove(slot);
        } finally {
            handle.exit();
        }
        report(Action.CANCEL, traced);
        if (cancel != null) callBack(cancel);
        return first;
    }

    boolean cancel(long token) {
        return cancel(token, this) != this;
    }

    boolean reschedule(long token, long time) {
        return move(token, time, held -> Native.reschedule(held, token, time));
    }

    boolean setPriority(long token, long priority) {
        return move(token, now, held -> Native.setPriority(held, token, priority));
    }

    boolean setPassive(long token, boolean passive) {
        return handle.call(held -> {
            hasPassive |= passive;
            return Status.found(Native.setPassive(held, token, passive));
        });
    }

    private boolean move(long token, long time, LongToIntFunction mover) {
        long held = handle.enter();
        E traced;
        try {
            int status = mover.applyAsInt(held);
            if (status == Status.NOT_FOUND) return false;
            if (status != Status.OK) throw refusal(status, Where.AT, time, 0);
            traced = trace == null ? null : describe(Native.get(held, token));
        } finally {
            handle.exit();
        }
        report(Action.RESCHEDULE, traced);
        return true;
    }

    void report(Action action, E event) {
        BiConsumer<Action, E> hook = trace;
        if (event != null && hook != null) callBack(() -> hook.accept(action, event));
    }

    void callBack(CalendarCallback callback) {
        callbacks.incrementAndGet();
        try {
            callback.execute();
        } finally {
            callbacks.decrementAndGet();
        }
    }
}
