package nextev.process;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;

/**
 * Makes a model that runs away fail at the start of a wait. Were the stack or the heap to run out
 * while the turn is being passed, nobody would have it, and the run would hang.
 */
final class Headroom {
    /** Enough for a switch of threads, and for what a recursion adds between two checks. */
    private static final int SPARE_FRAMES = 256;
    /** The collector frees memory in regions, of which this makes a few. */
    private static final int SPARE_BYTES =
            (int)Math.min(Math.max(4 << 20, Runtime.getRuntime().maxMemory() / 512), 128 << 20);

    /** The JVM takes this back before it runs out. It is null until the first check. */
    private static volatile SoftReference<byte[]> spareHeap;
    /** Keeps the compiler from dropping {@link #descend}. */
    private static long unused;

    private Headroom() {}

    /**
     * Throws {@link OutOfMemoryError} if the heap is nearly full. A virtual thread needs it to
     * wait.
     */
    static void requireHeap() {
        SoftReference<byte[]> spare = spareHeap;
        if (!Threads.ARE_VIRTUAL || (spare != null && spare.get() != null)) return;
        // What was just taken back would fit again, so there must be room for as much besides.
        byte[] besides = new byte[spare == null ? 0 : SPARE_BYTES];
        spareHeap = new SoftReference<>(new byte[SPARE_BYTES]);
        Reference.reachabilityFence(besides);
    }

    /** Throws {@link StackOverflowError} if the stack is nearly full. */
    static void requireStack() {
        unused = descend(SPARE_FRAMES, unused, 1, 2, 3, 4, 5);
    }

    /** The numbers only make each frame larger. */
    private static long descend(int frames, long a, long b, long c, long d, long e, long f) {
        if (frames == 0) return a;
        return ((((descend(frames - 1, b, c, d, e, f, a) * a ^ b) * c) ^ d) * e) ^ f;
    }
}
