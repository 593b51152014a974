import java.util.function.Consumer;
import nextev.process.Servers;
import nextev.process.SimProcess;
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

    private static void hoardUntilFull() {
        try {
            while (true) hoardMore();
        } catch (OutOfMemoryError full) {
            caught = full;
        }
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
        sim.spawn(FullHeap::hoardUntilFull);
    }

    private static void andCaughtTwice(Simulation sim) {
        andCaught(sim);
        andCaught(sim);
    }

    private static void andWrapped(Simulation sim) {
        RuntimeException wrapper = new RuntimeException();
        sim.spawn(() -> {
            hoardUntilFull();
            throw wrapper;
        });
        try {
            sim.run();
        } catch (RuntimeException thrown) {
            if (thrown != wrapper) throw thrown;
            throw caught;
        }
    }

    private static void byProcessesThatEnd(Simulation sim) {
        for (int i = 0; i < 500; i++) {
            int time = i;
            sim.spawn(() -> {
                sim.hold(time);
                for (int k = 0; k < 5000; k++) hoardMore();
            });
        }
    }

    private static void outsideARun(Simulation sim) {
        sim.runUntil(1);
        while (true) hoardMore();
    }

    private static void byEvents(Simulation sim) {
        for (int i = 0; i < 100; i++) hoardMore();
        sim.calendar().postEvent(() -> byEvents(sim), null, sim.now() + 1);
    }

    private static void byAnEventThatCatches(Simulation sim) {
        sim.calendar().postEvent(FullHeap::hoardUntilFull, null, 1.0);
        sim.spawn(() -> sim.hold(2));
    }

    private static void byAnEventThatStops(Simulation sim) {
        sim.calendar().postEvent(() -> {
            hoardUntilFull();
            sim.stop();
        }, null, 1.0);
    }

    private static void byAProcessThatHasClosed(Simulation sim) {
        sim.spawn(() -> {
            sim.close();
            hoardUntilFull();
        });
    }

    private static void runOutAndLetGo() {
        hoardUntilFull();
        hoard = null;
    }

    private static void againAfterACancel(Simulation sim) {
        SimProcess other = sim.spawn(() -> sim.hold(5));
        sim.spawn(() -> {
            runOutAndLetGo();
            other.cancel();
            while (true) hoardMore();
        });
    }

    private static void againWhileClosing(Simulation sim) {
        sim.spawn(() -> {
            try {
                sim.hold(5);
            } finally {
                hoardUntilFull();
            }
        });
        sim.spawn(() -> {
            sim.close();
            runOutAndLetGo();
        });
    }

    private static void inShortRuns(Simulation sim) {
        byEvents(sim);
        while (true) sim.runUntil(sim.now() + 20);
    }

    /** This must come first, before any process has had heap set aside. */
    private static void fillWithNoProcess() {
        Simulation sim = new Simulation();
        hoardUntilFull();
        sim.close();
        hoard = null;
        System.out.println("closed");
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
        fillWithNoProcess();
        fill(FullHeap::betweenWaits);
        fill(FullHeap::withNoWait);
        fill(FullHeap::andCaught);
        fill(FullHeap::andCaughtTwice);
        fill(FullHeap::andWrapped);
        fill(FullHeap::byProcessesThatEnd);
        fill(FullHeap::outsideARun);
        fill(FullHeap::byEvents);
        fill(FullHeap::byAnEventThatCatches);
        fill(FullHeap::byAnEventThatStops);
        fill(FullHeap::byAProcessThatHasClosed);
        fill(FullHeap::againAfterACancel);
        fill(FullHeap::againWhileClosing);
        fill(FullHeap::inShortRuns);
        // With platform threads, a line runs out of those first.
        if (Runtime.version().feature() >= 21) fill(FullHeap::byALine);
    }
}
