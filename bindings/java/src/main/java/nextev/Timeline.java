package nextev;

import java.util.function.LongConsumer;
import nextev.Pending.Action;
import nextev.internal.Handle;
import nextev.internal.Native;
import nextev.internal.Slots;
import nextev.internal.Status;

/** All that moves a calendar's clock: taking events, advancing, and resetting. */
final class Timeline<E> {
    private final Pending<E> pending;
    private final Handle handle;
    private final Slots<Object> slots;
    private final Mailbox mailbox;
    /** The end of the clock. */
    final long latest;
    /** Whether a run or a single event is under way. Only the call that has set it clears it. */
    private boolean running;
    LongConsumer sameTimeStatistic;

    /** What was taken, and what its observers are to be told. */
    record Taken<E>(E event, Object first, long token, boolean stays, long finished) {}

    Timeline(Pending<E> pending) {
        this.pending = pending;
        handle = pending.handle;
        slots = pending.slots;
        mailbox = pending.mailbox;
        latest = pending.times.latest();
    }

    /** With the handle held. */
    void requireIdle() {
        if (running || pending.callbacks.get() > 0) {
            throw new IllegalStateException(
                    "not allowed from inside a callback or during a run; call stop(), and do it once the run has returned");
        }
    }

    void beginRun(Runnable prepare) {
        handle.run(held -> {
            requireIdle();
            prepare.run();
            running = true;
        });
    }

    void endRun() {
        running = false;
    }

    /**
     * Runs the next event if it is due by {@code last}, unless that passes a limit other than 0.
     */
    boolean process(long last, long limit, boolean inRun) {
        if (isWatched()) return processWatched(last, limit, inRun);
        CalendarCallback callback;
        long held = inRun ? handle.reenter() : handle.enter();
        try {
            int answer = take(held, last, limit, inRun);
            if (answer < 0) return false;
            int slot = answer & Native.MOST_SLOTS - 1;
            callback = (CalendarCallback)slots.first(slot);
            if ((answer & Native.STAYS) == 0) slots.removeSoon(slot);
            running = true;
        } finally {
            handle.exit();
        }
        try {
            if (callback != null) callback.execute();
        } finally {
            if (!slots.isSettled()) settle();
            running = inRun;
        }
        return true;
    }

    private void settle() {
        handle.reenter();
        slots.settle();
        handle.exit();
    }

    private boolean processWatched(long last, long limit, boolean inRun) {
        Taken<E> taken = takeWatched(last, limit, inRun);
        if (taken == null) return false;
        try {
            tell(taken);
        } finally {
            // An observer's exception must not lose the event, but it may cancel a series.
            if (taken.first != null && (!taken.stays || pending.isPending(taken.token)))
                pending.callBack((CalendarCallback)taken.first);
        }
        return true;
    }

    /** The next event if it is due by {@code last}, or null. */
    Taken<E> pop(long last) {
        Taken<E> taken = takeWatched(last, 0, false);
        if (taken != null) tell(taken);
        return taken;
    }

    /** As {@link #pop}, for its first object alone. */
    Object popFirstObject(long last) {
        if (isWatched()) {
            Taken<E> taken = pop(last);
            return taken == null ? null : taken.first;
        }
        long held = handle.enter();
        try {
            return release(take(held, last, 0, false));
        } finally {
            handle.exit();
        }
    }

    /** During a run: the next event's first object, or null. */
    Object peekFirstObject() {
        long held = handle.reenter();
        try {
            return slots.first(Native.peek(held));
        } finally {
            handle.exit();
        }
    }

    boolean isWatched() {
        return pending.trace != null || sameTimeStatistic != null;
    }

    private Taken<E> takeWatched(long last, long limit, boolean inRun) {
        long held = inRun ? handle.reenter() : handle.enter();
        try {
            long before = pending.now, count = countToFeed(held);
            int answer = take(held, last, limit, inRun);
            if (answer < 0) return null;
            E event = pending.describe(answer & Native.MOST_SLOTS - 1);
            return new Taken<>(event, release(answer), mailbox.token(),
                               (answer & Native.STAYS) != 0, pending.now == before ? 0 : count);
        } finally {
            handle.exit();
        }
    }

    /** The slot taken with its flags, or a negative number. */
    private int take(long held, long last, long limit, boolean inRun) {
        if (!inRun) requireIdle();
        int answer = limit == 0 ? Native.take(held, last) : Native.takeWithin(held, last, limit);
        if (answer < 0) {
            if (answer != -Status.EMPTY) throw refusal(-answer, last, limit);
            return answer;
        }
        pending.now = mailbox.time();
        // One at a time, each event's cache misses would be waited for. Together they overlap.
        if ((answer & Native.HAS_HINTS) != 0)
            for (int i = 0, hints = mailbox.hints(); i < hints; i++) slots.warm(mailbox.hinted(i));
        return answer;
    }

    private RuntimeException refusal(int status, long last, long limit) {
        if (status != Status.LIVELOCK) return pending.refusal(status, Pending.Where.AT, last, 0);
        return new LivelockException("too many events at one time: " + limit + " at " +
                                     pending.times.text(pending.now) +
                                     "; look for a loop of zero delays, or raise setSameTimeLimit");
    }

    private Object release(int answer) {
        if (answer < 0) return null;
        int slot = answer & Native.MOST_SLOTS - 1;
        return (answer & Native.STAYS) == 0 ? slots.remove(slot) : slots.first(slot);
    }

    private void tell(Taken<E> taken) {
        feed(taken.finished);
        pending.report(Action.RUN, taken.event);
    }

    void advance(long time, boolean inRun) {
        long finished, held = inRun ? handle.reenter() : handle.enter();
        try {
            if (!inRun) requireIdle();
            finished = time == pending.now ? 0 : countToFeed(held);
            int status = Native.advanceTo(held, time);
            if (status == Status.EVENT_SKIPPED) {
                Native.peek(held);
                throw new TimeInconsistencyException(
                        "advancing the clock to " + pending.times.text(time) +
                        " would pass the event at " + pending.times.text(mailbox.time()) +
                        "; take or cancel that first");
            }
            if (status != Status.OK) throw pending.refusal(status, Pending.Where.AT, time, 0);
            pending.now = time;
        } finally {
            handle.exit();
        }
        feed(finished);
    }

    void resetTo(long time) {
        feed(handle.call(held -> {
            requireIdle();
            long finished = countToFeed(held);
            Status.check(Native.resetTo(held, time));
            slots.clear();
            pending.now = time;
            pending.hasPassive = false;
            return finished;
        }));
    }

    private long countToFeed(long held) {
        return sameTimeStatistic == null ? 0 : Native.concurrentEvents(held);
    }

    private void feed(long count) {
        LongConsumer statistic = sameTimeStatistic;
        if (count > 0 && statistic != null) pending.callBack(() -> statistic.accept(count));
    }
}
