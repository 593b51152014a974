package nextev.process;

import nextev.study.Discipline;
import nextev.study.WaitingLine;

/** The first-come lines of conditions, containers and stores. */
final class WaitLine {
    private WaitLine() {}

    static <W extends Wait> WaitingLine<W> on(Scheduler scheduler) {
        return new WaitingLine<>(scheduler.calendar, Discipline.FIFO);
    }

    static <W extends Wait> void enter(WaitingLine<W> line, W wait) {
        line.insert(wait, 0);
        wait.noteBlocked();
    }

    /** A wait that did not succeed counts as withdrawn. */
    static <W extends Wait> void leave(WaitingLine<W> line, W wait) {
        boolean wasThere = wait.why() == Wake.DONE ? line.remove(wait) : line.withdraw(wait);
        assert wasThere;
    }
}
