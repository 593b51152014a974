package nextev.process;

import java.util.ArrayDeque;
import java.util.Queue;

/** A store, and its gets and puts. */
final class StoreState<T> extends StockState {
    final Queue<T> items = new ArrayDeque<>();
    private final int capacity;

    StoreState(Scheduler scheduler, int capacity) {
        super(scheduler, 0);
        this.capacity = capacity;
    }

    @Override
    double refill() {
        items.clear();
        return 0;
    }

    final class Get extends Transfer {
        T item;

        Get() {
            super(gets);
        }

        @Override
        boolean fits() {
            return !items.isEmpty();
        }

        @Override
        void carryOut() {
            item = items.remove();
            level.set(items.size());
        }

        @Override
        String subject() {
            return "to get from an empty store";
        }
    }

    final class Put extends Transfer {
        private final T item;

        Put(T item) {
            super(puts);
            this.item = item;
        }

        @Override
        boolean fits() {
            return items.size() < capacity;
        }

        @Override
        void carryOut() {
            items.add(item);
            level.set(items.size());
        }

        @Override
        String subject() {
            return "to put into a full store";
        }
    }
}
