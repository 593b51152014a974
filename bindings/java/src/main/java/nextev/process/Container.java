package nextev.process;

/**
 * An amount of something, such as fuel, that stays between 0 and a capacity. An amount that is
 * negative, or that could never fit, throws {@link IllegalArgumentException}.
 *
 * <p>Doubles are seldom exact, so an amount fits if it misses by less than a billionth of itself,
 * and then leaves the container just empty or just full. Where the amount and the level are both
 * whole numbers, it must fit exactly.
 */
public final class Container extends BasicStock {
    private final ContainerState container;

    /**
     * An empty container with no limit.
     *
     * @param simulation whose processes may use it
     */
    public Container(Simulation simulation) {
        this(simulation, Double.POSITIVE_INFINITY);
    }

    /**
     * An empty container.
     *
     * @param simulation whose processes may use it
     * @param capacity above 0, and perhaps infinite
     */
    public Container(Simulation simulation, double capacity) {
        this(simulation, capacity, 0);
    }

    /**
     * A container with something in it.
     *
     * @param simulation whose processes may use it
     * @param capacity above 0, and perhaps infinite
     * @param atFirst what it holds now, and after each reset of the simulation
     */
    public Container(Simulation simulation, double capacity, double atFirst) {
        this(new ContainerState(simulation.scheduler, checked(capacity, atFirst)));
    }

    private Container(ContainerState container) {
        super(container);
        this.container = container;
    }

    /**
     * Waits until an amount is there, and takes it.
     *
     * @param amount how much
     * @return why the wait ended
     */
    public Wake get(double amount) {
        return get(amount, Wait.ENDLESS);
    }

    /**
     * As {@link #get(double)}, with a patience.
     *
     * @param amount how much
     * @param patience how long it waits at most
     * @return why the wait ended
     */
    public Wake get(double amount, double patience) {
        return container.new Change(false, amount).await(patience);
    }

    /**
     * Waits until there is room for an amount, and adds it.
     *
     * @param amount how much
     * @return why the wait ended
     */
    public Wake put(double amount) {
        return put(amount, Wait.ENDLESS);
    }

    /**
     * As {@link #put(double)}, with a patience.
     *
     * @param amount how much
     * @param patience how long it waits at most
     * @return why the wait ended
     */
    public Wake put(double amount, double patience) {
        return container.new Change(true, amount).await(patience);
    }

    /** {@return the present amount} */
    public double value() {
        return container.level.value();
    }

    private static BoundedAmount checked(double capacity, double atFirst) {
        if (capacity > 0 && atFirst >= 0 && atFirst <= capacity && Double.isFinite(atFirst))
            return BoundedAmount.exactly(capacity, atFirst);
        throw new IllegalArgumentException(
                "a container needs a capacity above 0, and a finite first amount from 0 to that, not " +
                capacity + " and " + atFirst);
    }
}
