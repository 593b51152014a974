import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import nextev.process.Simulation;

/** However little heap is left, waits must either fail or go on with few collections. */
public final class NearlyFullHeap {
    private static final int WAITS = 20;
    /** Well under one of the collector's regions. */
    private static final int STEP_KILOBYTES = 400;

    private static Object[] hoard;
    private static long mostCollections;

    private NearlyFullHeap() {}

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans()
                .stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }

    private static void clearSoftReferences() {
        try {
            List<byte[]> junk = new ArrayList<>();
            while (true) junk.add(new byte[100_000]);
        } catch (OutOfMemoryError expected) {
            // The JVM has cleared them first.
        }
    }

    private static void hoardMoreAndWait(Simulation sim) {
        for (int i = 0; i < STEP_KILOBYTES; i++) hoard = new Object[] {hoard, new byte[1000]};
        long before = collections();
        clearSoftReferences();
        for (int i = 0; i < WAITS; i++) sim.hold(1);
        mostCollections = Math.max(mostCollections, collections() - before);
    }

    public static void main(String[] arguments) {
        try (Simulation sim = new Simulation()) {
            sim.spawn(() -> {
                while (true) hoardMoreAndWait(sim);
            });
            sim.run();
        } catch (OutOfMemoryError full) {
            hoard = null;
            System.out.println(mostCollections);
        }
    }
}
