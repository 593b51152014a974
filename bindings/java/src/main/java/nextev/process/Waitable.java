package nextev.process;

import java.util.ArrayList;
import java.util.List;

/** What servers, conditions, containers and stores have in common. */
abstract class Waitable {
    final Scheduler scheduler;
    private final List<TestLine> watchers = new ArrayList<>();

    Waitable(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    abstract void zeroStats();

    /** Makes it as it was at first. Every process has ended by then. */
    abstract void reset();

    /** Frees its native memory. Every process has ended by then. */
    abstract void close();

    final void restartStats() {
        zeroStats();
        tellWatchers();
    }

    final void addWatcher(TestLine watcher) {
        watchers.add(watcher);
    }

    /** Must follow each change. */
    final void tellWatchers() {
        for (TestLine watcher : watchers) watcher.startRound();
    }

    /** Makes a change for the user, which may end waits. */
    final void change(Runnable work) {
        scheduler.requireOpen();
        scheduler.change(() -> {
            work.run();
            tellWatchers();
        });
    }
}
