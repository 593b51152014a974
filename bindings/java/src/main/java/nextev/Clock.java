package nextev;

/**
 * The kind of time that a structure keeps.
 *
 * <p>A {@code long} suits either kind, if a double can hold it exactly. A {@code double} suits only
 * {@link #F64}. Any other time, NaN or an infinity gives an {@link IllegalArgumentException}.
 */
public enum Clock {
    /** Whole numbers, as {@code long}. */
    TICKS,
    /** Real numbers, as {@code double}. */
    F64
}
