package nextev.process;

/** The stages of a process's life. */
enum Stage {
    /** It was spawned or woken, and its event is at the present time. */
    READY,
    /** Its code runs, and it has no event. */
    RUNNING,
    /** It is suspended in a wait. Its event, if it has one, is that wait's timer. */
    WAITING,
    /** It runs on to its next wait, or is being unwound. */
    CANCELLED,
    /** Its code will never run again. */
    ENDED;

    boolean mayBecome(Stage next) {
        if (next == CANCELLED) return this == READY || this == RUNNING || this == WAITING;
        if (next == ENDED) return this == RUNNING || this == CANCELLED;
        if (next == RUNNING) return this == READY || this == WAITING;
        if (next == WAITING) return this == RUNNING;
        return this == WAITING;
    }
}
