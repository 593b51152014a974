import java.util.stream.Stream;
import nextev.process.SimProcess;
import nextev.process.Simulation;

/**
 * A process's frames are counted at its 64th wait. If that comes at the very end of the stack, the
 * count may overflow it, and must leave the JDK's classes whole. They load only once, so this needs
 * a JVM of its own.
 */
public final class FullStack {
    private static final int WAITS_BEFORE_THE_COUNT = 63;
    private static final int MOST_FRAMES_FROM_THE_END = 400;

    /** Joining it is a wait that does not suspend. */
    private static SimProcess ended;
    private static int overflows;
    private static int successes;

    private FullStack() {}

    /** Gives how far this call is from the end of the stack. */
    private static int waitNearTheEnd(int wantedFrames) {
        int frames;
        try {
            frames = waitNearTheEnd(wantedFrames) + 1;
        } catch (StackOverflowError end) {
            frames = 0;
        }
        if (frames != wantedFrames) return frames;
        try {
            ended.join();
            successes++;
        } catch (StackOverflowError expected) {
            overflows++;
        }
        return frames;
    }

    public static void main(String[] arguments) {
        try (Simulation sim = new Simulation()) {
            ended = sim.spawn(() -> {});
            for (int frames = 0; frames < MOST_FRAMES_FROM_THE_END; frames += 2) {
                int wantedFrames = frames;
                sim.spawn(() -> {
                    for (int i = 0; i < WAITS_BEFORE_THE_COUNT; i++) ended.join();
                    waitNearTheEnd(wantedFrames);
                });
            }
            sim.run();
        }
        System.out.println("some overflowed: " + (overflows > 0));
        System.out.println("some succeeded: " + (successes > 0));
        System.out.println("a stream counts " + Stream.of(1, 2).count());
    }
}
