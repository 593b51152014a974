import nextev.process.Condition;
import nextev.process.Simulation;

/** The JVM must exit, although one process waits for ever and another has yet to start. */
public final class Unclosed {
    private Unclosed() {}

    public static void main(String[] arguments) {
        Simulation sim = new Simulation();
        sim.spawn(new Condition(sim)::await);
        sim.run();
        sim.spawn(() -> sim.hold(1));
        System.out.println(sim.processes() + " left");
    }
}
