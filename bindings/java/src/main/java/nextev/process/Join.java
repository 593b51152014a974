package nextev.process;

/** A wait for a process to end. */
final class Join extends Wait {
    private final ProcessState target;

    Join(ProcessState target) {
        super(target.scheduler);
        if (target == process) throw new IllegalArgumentException("a process cannot join itself");
        this.target = target;
    }

    @Override
    void start() {
        if (target.isAlive()) {
            target.joiners.add(this);
            noteBlocked();
        } else {
            endAtOnce(target.outcomeForJoiners());
        }
    }

    @Override
    void leave() {
        target.joiners.remove(this);
    }

    @Override
    String subject() {
        return "for the end of a process, which " + WaitReport.doing(target);
    }
}
