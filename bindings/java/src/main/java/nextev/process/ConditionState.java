package nextev.process;

import java.util.LinkedHashSet;
import java.util.Set;
import nextev.study.WaitingLine;

/** A condition, and those who wait on it: for a notification, or until a test holds. */
final class ConditionState extends Waitable {
    /** It has both kinds of wait, and serves only for the statistics. */
    final WaitingLine<Wait> line = WaitLine.on(scheduler);
    final TestLine tests = new TestLine(scheduler);
    private final Set<Wait> plainWaits = new LinkedHashSet<>();
    /** Strong references, so that garbage collection cannot change which rounds start. */
    private final Set<Waitable> watched = new LinkedHashSet<>();

    ConditionState(Scheduler scheduler) {
        super(scheduler);
        scheduler.waitables.add(this);
    }

    /** Wakes this many plain waits at most, and counts them. */
    int signal(int most) {
        int count = Math.min(most, plainWaits.size());
        change(() -> {
            for (int i = 0; i < count; i++) plainWaits.iterator().next().end(Wake.DONE);
            tests.startRound();
        });
        return count;
    }

    void watch(Waitable other) {
        scheduler.requireOpen();
        if (other.scheduler != scheduler)
            throw new IllegalArgumentException(
                    "a condition can watch only what is of its own simulation");
        if (watched.add(other)) other.addWatcher(tests);
    }

    @Override
    void zeroStats() {
        line.resetStats();
    }

    @Override
    void reset() {
        line.reset();
        tests.cancelEvent();
    }

    @Override
    void close() {
        line.close();
    }

    final class PlainWait extends Wait {
        PlainWait() {
            super(ConditionState.this.scheduler);
        }

        @Override
        void start() {
            WaitLine.enter(line, this);
            plainWaits.add(this);
        }

        @Override
        void leave() {
            plainWaits.remove(this);
            WaitLine.leave(line, this);
        }

        @Override
        String subject() {
            return "for a notification";
        }
    }
}
