package nextev.process;

/**
 * An amount from 0 to a capacity. A tenth has no exact double, so three of them are more than 0.3.
 * This does the arithmetic of C++'s {@code bounded_amount}, to the last bit.
 *
 * @param rest what the value has no digits for; keeping it stops errors from piling up
 * @param turnover the sum of all amounts since the value was last exact
 */
record BoundedAmount(double capacity, double value, double rest, double turnover) {
    static BoundedAmount exactly(double capacity, double value) {
        return new BoundedAmount(capacity, value, 0, value);
    }

    /** The amount after a put, or with a negative change after a get. Null if that does not fit. */
    BoundedAmount plus(double change) {
        double sum = value + change;
        if (!Double.isFinite(sum)) return null;
        if (change == 0) return this;
        boolean isPut = change > 0;
        // By the value that the user sees, and may have worked the change out from.
        boolean seemsToFit = Math.abs(change) <= (isPut ? capacity - value : value);
        if (isWhole(value) && isWhole(change))
            return seemsToFit ? exactly(capacity, Math.min(sum, capacity)) : null;

        // Knuth's two-sum gives exactly what the addition has rounded away.
        double part = sum - value;
        double lost = (value - (sum - part)) + (change - part) + rest;
        double nextValue = sum + lost;
        BoundedAmount next = new BoundedAmount(capacity, nextValue, lost - (nextValue - sum),
                                               turnover + Math.abs(change));

        double spare = isPut ? (capacity - next.value) - next.rest : next.value + next.rest;
        double tolerance = 1e-9 * Math.abs(change);
        if (spare < 0 && -spare >= tolerance && !seemsToFit) return null;
        // It has missed by a little, or left no more than the amounts' own rounding can explain.
        if (spare < 0 || (spare < tolerance && spare <= Math.ulp(1.0) * next.turnover))
            return exactly(capacity, isPut ? capacity : 0);
        return next;
    }

    private static boolean isWhole(double number) {
        return number == Math.floor(number);
    }
}
