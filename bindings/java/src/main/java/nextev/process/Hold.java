package nextev.process;

/** A wait for a length of time. It is in no line. */
final class Hold extends Wait {
    private final double length;

    Hold(Scheduler scheduler, double length) {
        super(scheduler);
        this.length = checkedWork(length);
    }

    @Override
    void start() {
        process.postAt(scheduler.now() + length);
    }

    @Override
    void leave() {}

    @Override
    Wake outcomeOfTimer() {
        return Wake.DONE;
    }

    @Override
    String subject() {
        return "for time to pass";
    }
}
