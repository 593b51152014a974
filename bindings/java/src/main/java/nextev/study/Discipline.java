package nextev.study;

/** Where a line puts an arrival. */
public enum Discipline {
    /** Last among those of its priority. */
    FIFO,
    /** First among those of its priority. */
    LIFO,
    /** At a uniformly random position, whatever its priority. */
    RANDOM
}
