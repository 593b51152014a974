package nextev.process;

/** Why a wait ended. */
public enum Wake {
    /** The wait succeeded. */
    DONE,
    /** Its patience ran out. */
    TIMED_OUT,
    /** Somebody called {@link SimProcess#interrupt}. */
    INTERRUPTED,
    /** The process lost servers that it held by a {@link Guard}. */
    PREEMPTED,
    /** The line was full, or the process that it waited for was cancelled or threw. */
    REFUSED
}
