package bench;

import java.util.Locale;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import nextev.process.Condition;
import nextev.process.Servers;
import nextev.process.Simulation;

/** What a process costs on this JVM. JMH would add nothing, as a run is one long call. */
final class Processes {
    private static final double[] DELAYS =
            new Random(1).doubles(1 << 12).map(u -> - Math.log(1 - u)).toArray();
    private static int drawn;

    private Processes() {}

    private static double delay() {
        return DELAYS[drawn++ & (DELAYS.length - 1)];
    }

    /** What a hold costs in a kit whose processes are platform threads. */
    private static final class RoundTrips implements IntConsumer {
        private final Thread caller = Thread.currentThread();
        private final Thread other = new Thread(this::answer);
        private volatile boolean isOthersTurn;

        RoundTrips() {
            other.setDaemon(true);
            other.start();
        }

        @Override
        public void accept(int count) {
            for (int i = 0; i < count; i++) {
                isOthersTurn = true;
                LockSupport.unpark(other);
                while (isOthersTurn) LockSupport.park();
            }
        }

        private void answer() {
            while (true) {
                while (!isOthersTurn) LockSupport.park();
                isOthersTurn = false;
                LockSupport.unpark(caller);
            }
        }
    }

    private static IntConsumer holds(Simulation sim) {
        for (int i = 0; i < 100; i++) {
            sim.spawn(() -> {
                while (true) sim.hold(delay());
            });
        }
        return sim::runAtMost;
    }

    private static IntConsumer customers(Simulation sim) {
        Servers server = new Servers(sim, 1);
        return count -> {
            sim.spawn(() -> {
                for (int i = 0; i < count; i++) {
                    sim.hold(1.25 * delay());
                    sim.spawn(() -> server.use(delay()));
                }
            });
            sim.run();
        };
    }

    private static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static double bytesForEachOf(int count) {
        try (Simulation sim = new Simulation()) {
            Condition never = new Condition(sim);
            long before = usedHeap();
            for (int i = 0; i < count; i++) sim.spawn(never::await);
            sim.run();
            return (double)(usedHeap() - before) / sim.blocked();
        }
    }

    /** The argument is the number of rounds; with 0 it only checks that the models run. */
    public static void main(String[] arguments) {
        int rounds = Integer.parseInt(arguments[0]);
        boolean areVirtual = Runtime.version().feature() >= 21;
        int turns = Math.max(1, 10 * rounds);
        int count = rounds == 0 ? 100 : areVirtual ? 50_000 : 5000;
        double[] microseconds = new double[3];
        try (Simulation one = new Simulation(); Simulation other = new Simulation()) {
            IntConsumer[] contenders = {holds(one), customers(other), new RoundTrips()};
            int[] counts = {count, count / 2, Math.min(count, 5000)};
            // The turns below 0 warm up.
            for (int turn = -turns / 3; turn < turns; turn++) {
                for (int i = 0; i < contenders.length; i++) {
                    long start = System.nanoTime();
                    contenders[i].accept(counts[i]);
                    if (turn >= 0)
                        microseconds[i] += (System.nanoTime() - start) / 1e3 / counts[i] / turns;
                }
            }
        }
        System.out.println(
                "\n| JDK | A hold among 100 processes, us | A customer with use, us | A round trip between two platform threads, us | Times faster |\n"
                + "|--:".repeat(5) + "|");
        System.out.printf(Locale.ROOT, "| %d | %.2f | %.2f | %.2f | %.1f |%n",
                          Runtime.version().feature(), microseconds[0], microseconds[1],
                          microseconds[2], microseconds[2] / microseconds[0]);
        if (areVirtual && rounds > 0)
            System.out.printf(Locale.ROOT,
                              "%nEach of a million waiting processes takes %.0f bytes of heap.%n",
                              bytesForEachOf(1_000_000));
    }
}
