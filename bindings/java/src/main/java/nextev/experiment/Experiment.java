package nextev.experiment;

import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import nextev.internal.Status;

/**
 * Runs the replications of a model on all cores. An experiment never changes, so each option gives
 * a new one, as in {@code new Experiment().count(100).seed(7)}.
 */
public final class Experiment {
    /** More threads than this would only take turns. */
    private static final int MOST_BEYOND_CORES = 256;

    private final long count;
    private final long first;
    private final long seed;
    private final int threads;
    private final Predicate<? super Results> goOn;

    /** An experiment of 10 replications, from number 0, with seed 0 and a thread for each core. */
    public Experiment() {
        this(10, 0, 0, 0, soFar -> true);
    }

    private Experiment(long count, long first, long seed, int threads,
                       Predicate<? super Results> goOn) {
        this.count = count;
        this.first = first;
        this.seed = seed;
        this.threads = threads;
        this.goOn = goOn;
    }

    /**
     * {@return an experiment with this many replications, unless {@link #goOn} ends it sooner}
     *
     * @param count 0 or more
     */
    public Experiment count(long count) {
        return new Experiment(Status.notNegative(count), first, seed, threads, goOn);
    }

    /**
     * {@return an experiment that starts with this replication} In this way each machine can take a
     * range.
     *
     * @param first 0 or more
     */
    public Experiment first(long first) {
        return new Experiment(count, Status.notNegative(first), seed, threads, goOn);
    }

    /**
     * {@return an experiment whose streams have this seed}
     *
     * @param seed any number
     */
    public Experiment seed(long seed) {
        return new Experiment(count, first, seed, threads, goOn);
    }

    /**
     * {@return an experiment on at most this many threads} With one, no replication runs beside
     * another or beside {@link #goOn}, and none is run only to be discarded.
     *
     * @param threads 0 for one on each core
     */
    public Experiment threads(int threads) {
        return new Experiment(count, first, seed, Status.notNegative(threads), goOn);
    }

    /**
     * {@return an experiment that asks after each replication whether to go on} If the answer is
     * false, it ends with the results that it showed. Later replications may have run already. They
     * are discarded, and so are their exceptions.
     *
     * @param goOn is called on the caller's thread with the first result, then the first two, and
     *         so on
     */
    public Experiment goOn(Predicate<? super Results> goOn) {
        Objects.requireNonNull(goOn, "goOn is null");
        return new Experiment(count, first, seed, threads, goOn);
    }

    /**
     * Calls the model once for each replication, on threads of the experiment's own.
     *
     * <p>The calls run at once, so each must build a model of its own, and they must share nothing
     * that changes. The results are then the same to the last bit on any number of threads. If
     * replications throw, the exception of the one with the lowest number comes out, once all have
     * stopped.
     *
     * <p>{@link Thread#interrupt} ends the experiment, and leaves the flag set. The results then
     * stop before the first replication that had not finished. Those that are running are
     * interrupted, waited for and discarded. A calendar notices an interrupt only after
     * {@link nextev.Calendar#setInterruptible}.
     *
     * @param model runs one replication, and records its figures
     * @return the figures
     */
    public Results run(Consumer<? super Replication> model) {
        Objects.requireNonNull(model, "the model is null");
        if (count - 1 > Long.MAX_VALUE - first)
            throw new IllegalArgumentException("the last replication's number would overflow");
        int cores = Runtime.getRuntime().availableProcessors();
        int wanted = threads == 0 ? cores : Math.min(threads, cores + MOST_BEYOND_CORES);
        Table table = new Table(first);
        try (Workers workers = new Workers(
                     index -> runOne(model, first + index), count, (int)Math.min(wanted, count))) {
            for (long row = 0; row < count; row++) {
                try {
                    table.addRow(workers.next());
                } catch (InterruptedException interrupt) {
                    Thread.currentThread().interrupt();
                    break;
                }
                if (!goOn.test(table.soFar())) break;
            }
        }
        return table.soFar();
    }

    private Map<String, Double> runOne(Consumer<? super Replication> model, long number) {
        Replication it = new Replication(seed, number);
        try {
            model.accept(it);
            return it.figures();
        } finally {
            it.end();
        }
    }
}
