package nextev.process;

/**
 * A use alternates between waiting in line and working. Its process's event is the timeout, or the
 * end of the work.
 */
final class Use extends ServerWait {
    private final double length;
    private double left;
    private double waited;
    private double workingSince;

    Use(ServersState servers, Request options, double length) {
        super(servers, options);
        this.length = checkedWork(length);
        left = length;
    }

    UseResult awaitResult() {
        Wake why = await(options.patience);
        return new UseResult(why, waited, left);
    }

    @Override
    void start() {
        submit();
        // It may have evicted a guard of its own process.
        if (process.hasUntold()) {
            process.cancelEvent();
            endAtOnce(process.takeUntold());
            leave();
        }
    }

    @Override
    void grant() {
        workingSince = scheduler.now();
        if (isBlocked()) waited += workingSince - blockedSince();
        noteUnblocked();
        process.postAt(Math.min(workingSince + left, Double.MAX_VALUE));
    }

    /** It is about to lose its servers. Says whether it has work left, and so waits again. */
    boolean pause() {
        countWork();
        if (left <= 0) return false;
        noteBlocked();
        process.cancelEvent();
        return true;
    }

    @Override
    Wake outcomeOfTimer() {
        if (isBlocked()) return Wake.TIMED_OUT;
        boolean outlastsClock = workingSince + left == ENDLESS;
        return outlastsClock ? Wake.REFUSED : Wake.DONE;
    }

    @Override
    void leave() {
        if (why() == Wake.DONE)
            left = 0;
        else if (isBlocked())
            waited += scheduler.now() - blockedSince();
        else
            countWork();
        servers.drop(this);
    }

    private void countWork() {
        double now = scheduler.now();
        boolean isDue = now >= workingSince + left;
        left -= now - workingSince;
        // So little is only rounding.
        if (isDue || left < 1e-9 * length) left = 0;
    }
}
