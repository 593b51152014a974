import nextev.process.Servers;
import nextev.process.Simulation;

/** A line grows until the heap is full, which must end the run and not hang it. */
public final class FullHeap {
    private FullHeap() {}

    public static void main(String[] arguments) {
        try (Simulation sim = new Simulation()) {
            Servers desk = new Servers(sim, 1);
            sim.spawn(() -> {
                while (true) {
                    sim.hold(1);
                    sim.spawn(() -> desk.use(100));
                }
            });
            sim.run();
        } catch (OutOfMemoryError full) {
            System.out.println("full");
        }
    }
}
