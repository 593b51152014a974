package nextev.process;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Those who wait until a test holds. A notification starts a round. Each event of a round tests the
 * waiters in order until one passes, and runs that process. So nothing can come between a test and
 * its process.
 */
final class TestLine extends EventHolder {
    /** By their numbers, which rise along the line. */
    private final NavigableMap<Long, TestWait> waits = new TreeMap<>();
    private long newest;
    private long lastTested;
    private long lastOfRound;

    TestLine(Scheduler scheduler) {
        super(scheduler);
    }

    /** Returns the wait's number. */
    long enter(TestWait wait) {
        waits.put(++newest, wait);
        return newest;
    }

    void leave(long number) {
        waits.remove(number);
    }

    void startRound() {
        lastTested = 0;
        lastOfRound = newest;
        postIfAnyIsLeft();
    }

    @Override
    void run() {
        for (Map.Entry<Long, TestWait> next; (next = nextToTest()) != null;) {
            lastTested = next.getKey();
            TestWait wait = next.getValue();
            Wake why = wait.test();
            // A test must change nothing, but one that does may have ended its own wait.
            if (why == null || wait.isOver()) continue;
            postIfAnyIsLeft();
            wait.endFor(Stage.RUNNING, why);
            scheduler.turns.resume(wait.process);
            return;
        }
    }

    @Override
    void loseEvent() {}

    private Map.Entry<Long, TestWait> nextToTest() {
        Map.Entry<Long, TestWait> next = waits.higherEntry(lastTested);
        return next != null && next.getKey() <= lastOfRound ? next : null;
    }

    private void postIfAnyIsLeft() {
        if (!hasEvent() && nextToTest() != null) postNow();
    }
}
