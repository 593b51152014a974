package nextev.process;

import nextev.study.Level;
import nextev.study.WaitingLine;

/** What a container and a store have in common: a level, a line of gets and a line of puts. */
abstract class StockState extends Waitable {
    final WaitingLine<Transfer> gets = WaitLine.on(scheduler);
    final WaitingLine<Transfer> puts = WaitLine.on(scheduler);
    /** It serves only for the statistics. */
    final Level level;
    private boolean isServing;

    StockState(Scheduler scheduler, double atFirst) {
        super(scheduler);
        level = new Level(scheduler.calendar, atFirst);
    }

    /** Makes the contents as they were at first, and gives their amount. */
    abstract double refill();

    @Override
    final void zeroStats() {
        level.resetStats();
        gets.resetStats();
        puts.resetStats();
    }

    @Override
    final void reset() {
        gets.reset();
        puts.reset();
        level.set(refill());
        level.resetStats();
    }

    @Override
    final void close() {
        refill();
        gets.close();
        puts.close();
        level.close();
    }

    /** Serves the first of either line for as long as that fits. */
    private void noteChange() {
        // Each one that is served leaves its line, which comes here again.
        if (isServing) return;
        isServing = true;
        try {
            for (Transfer next; (next = nextToServe()) != null;) {
                next.carryOut();
                next.end(Wake.DONE);
            }
        } finally {
            isServing = false;
        }
        tellWatchers();
    }

    private Transfer nextToServe() {
        if (scheduler.isDiscarding()) return null;
        if (!gets.isEmpty() && gets.first().fits()) return gets.first();
        if (!puts.isEmpty() && puts.first().fits()) return puts.first();
        return null;
    }

    /** A get or a put. */
    abstract class Transfer extends Wait {
        final WaitingLine<Transfer> line;

        Transfer(WaitingLine<Transfer> line) {
            super(StockState.this.scheduler);
            this.line = line;
        }

        abstract boolean fits();

        /** For one that fits. */
        abstract void carryOut();

        @Override
        final void start() {
            if (!line.isEmpty() || !fits()) {
                WaitLine.enter(line, this);
                tellWatchers();
                return;
            }
            carryOut();
            endAtOnce(Wake.DONE);
            line.recordZeroWait();
            noteChange();
        }

        @Override
        final void leave() {
            WaitLine.leave(line, this);
            noteChange();
        }
    }
}
