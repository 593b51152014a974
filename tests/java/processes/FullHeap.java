import java.util.function.Consumer;
import nextev.process.Servers;
import nextev.process.Simulation;

/** However a model fills the heap, the run must end, and the simulation must close. */
public final class FullHeap {
    private static Object[] hoard;
    private static OutOfMemoryError caught;
    private static int unwound;

    private FullHeap() {}

    private static void hoardMore() {
        hoard = new Object[] {hoard};
    }

    private static void byALine(Simulation sim) {
        Servers desk = new Servers(sim, 1);
        sim.spawn(() -> {
            while (true) {
                sim.hold(1);
                sim.spawn(() -> desk.use(100));
            }
        });
    }

    private static void betweenWaits(Simulation sim) {
        sim.spawn(() -> {
            while (true) {
                sim.hold(1);
                for (int i = 0; i < 100; i++) hoardMore();
            }
        });
    }

    private static void withNoWait(Simulation sim) {
        sim.spawn(() -> {
            while (true) hoardMore();
        });
    }

    private static void andCaught(Simulation sim) {
        sim.spawn(() -> {
            try {
                while (true) hoardMore();
            } catch (OutOfMemoryError full) {
                caught = full;
            }
        });
    }

    private static void outsideARun(Simulation sim) {
        sim.runUntil(1);
        while (true) hoardMore();
    }

    private static void byEvents(Simulation sim) {
        for (int i = 0; i < 100; i++) hoardMore();
        sim.calendar().postEvent(() -> byEvents(sim), null, sim.now() + 1);
    }

    private static void fill(Consumer<Simulation> model) {
        int before = unwound;
        try (Simulation sim = new Simulation()) {
            sim.spawn(() -> {
                try {
                    sim.hold(1e18);
                } finally {
                    unwound++;
                }
            });
            model.accept(sim);
            sim.run();
            throw caught;
        } catch (OutOfMemoryError full) {
            hoard = null;
            System.out.println(unwound == before + 1 ? "closed" : "left open");
        }
    }

    public static void main(String[] arguments) {
        fill(FullHeap::betweenWaits);
        fill(FullHeap::withNoWait);
        fill(FullHeap::andCaught);
        fill(FullHeap::outsideARun);
        fill(FullHeap::byEvents);
        // With platform threads, a line runs out of those first.
        if (Runtime.version().feature() >= 21) fill(FullHeap::byALine);
    }
}
