package nextev.process;

import java.util.Objects;

/**
 * Items that processes hand to one another. They leave in the order in which they came.
 *
 * @param <T> the items, none of which is null
 */
public final class Store<T> extends BasicStock {
    private final StoreState<T> store;

    /**
     * An empty store with no limit.
     *
     * @param simulation whose processes may use it
     */
    public Store(Simulation simulation) {
        this(simulation, Integer.MAX_VALUE);
    }

    /**
     * An empty store.
     *
     * @param simulation whose processes may use it
     * @param capacity how many items it has room for, which is 1 or more
     */
    public Store(Simulation simulation, int capacity) {
        this(new StoreState<>(simulation.scheduler, checked(capacity)));
    }

    private Store(StoreState<T> store) {
        super(store);
        this.store = store;
    }

    /**
     * Waits for an item, and takes it.
     *
     * @return the item, and why the wait ended
     */
    public Received<T> get() {
        return get(Wait.ENDLESS);
    }

    /**
     * As {@link #get()}, with a patience.
     *
     * @param patience how long it waits at most
     * @return the item, and why the wait ended
     */
    public Received<T> get(double patience) {
        StoreState<T>.Get wait = store.new Get();
        Wake why = wait.await(patience);
        return new Received<>(why, wait.item);
    }

    /**
     * Waits for room, and only then adds an item.
     *
     * @param item what to add
     * @return why the wait ended
     */
    public Wake put(T item) {
        return put(item, Wait.ENDLESS);
    }

    /**
     * As {@link #put(Object)}, with a patience.
     *
     * @param item what to add
     * @param patience how long it waits at most
     * @return why the wait ended
     */
    public Wake put(T item, double patience) {
        return store.new Put(Objects.requireNonNull(item, "the item is null")).await(patience);
    }

    /** {@return the number of items} */
    public int size() {
        store.scheduler.requireOpen();
        return store.items.size();
    }

    private static int checked(int capacity) {
        if (capacity >= 1) return capacity;
        throw new IllegalArgumentException("a store has room for 1 or more items, not " + capacity);
    }
}
