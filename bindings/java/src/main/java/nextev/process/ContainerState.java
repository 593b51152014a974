package nextev.process;

/** A container, and its gets and puts. */
final class ContainerState extends StockState {
    private final BoundedAmount atFirst;
    private BoundedAmount amount;

    ContainerState(Scheduler scheduler, BoundedAmount atFirst) {
        super(scheduler, atFirst.value());
        this.atFirst = atFirst;
        amount = atFirst;
    }

    @Override
    double refill() {
        amount = atFirst;
        return amount.value();
    }

    final class Change extends Transfer {
        private final boolean isPut;
        private final double size;

        Change(boolean isPut, double size) {
            super(isPut ? puts : gets);
            this.isPut = isPut;
            this.size = size;
            if (!canEverFit()) {
                throw new IllegalArgumentException("the amount " + size +
                                                   " can never fit; give a finite one from 0 to " +
                                                   amount.capacity());
            }
        }

        @Override
        boolean fits() {
            return after(amount) != null;
        }

        @Override
        void carryOut() {
            amount = after(amount);
            level.set(amount.value());
        }

        @Override
        String subject() {
            return (isPut ? "to put into" : "to get from") + " a container, which has " +
                    WaitReport.text(amount.value()) + "; the first in line asks for " +
                    WaitReport.text(((Change)line.first()).size);
        }

        private BoundedAmount after(BoundedAmount before) {
            return before.plus(isPut ? size : -size);
        }

        private boolean canEverFit() {
            if (size < 0 || !Double.isFinite(size)) return false;
            double capacity = amount.capacity();
            // At best, a put finds the container empty and a get finds it full.
            return size <= capacity ||
                    after(BoundedAmount.exactly(capacity, isPut ? 0 : capacity)) != null;
        }
    }
}
