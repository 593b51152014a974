import nextev.process.Simulation;

/** Under a limit on the address space, spawns until the JVM refuses, and then goes on. */
public final class NoMoreThreads {
    private static int ended;

    private NoMoreThreads() {}

    public static void main(String[] arguments) {
        try (Simulation sim = new Simulation()) {
            Runnable body = () -> {
                sim.hold(1);
                ended++;
            };
            int spawned = 0;
            boolean wasRefused = false;
            try {
                for (; spawned < 1000; spawned++) sim.spawn(body);
            } catch (OutOfMemoryError refused) {
                wasRefused = true;
            }
            assert wasRefused;
            boolean isUnchanged = sim.processes() == spawned && sim.calendar().size() == spawned;
            sim.run();
            sim.spawn(body);
            sim.run();
            System.out.println(isUnchanged && ended == spawned + 1 ? "all ran" : "some were lost");
        }
    }
}
