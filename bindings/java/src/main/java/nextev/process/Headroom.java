package nextev.process;

import java.lang.ref.SoftReference;
import java.util.stream.Stream;
import nextev.internal.Failures;

/**
 * Passing the turn takes stack and heap. If either ran out just then, nobody would have the turn,
 * and the run would hang. So a wait checks at its start, where it can still fail: the heap always,
 * and the stack once it has been found to be deep.
 */
final class Headroom {
    /** More than a model has without a recursion. */
    static final int DEEP_FRAMES = 100;
    /** Several times what a thread's usual stack holds. */
    private static final int MOST_FRAMES = 100_000;
    /** Enough for the calls that a wait makes. */
    private static final int SPARE_FRAMES = 128;
    /** Enough to free several of the collector's regions. */
    private static final int SPARE_BYTES =
            (int)Math.min(Math.max(4 << 20, Runtime.getRuntime().maxMemory() / 512), 128 << 20);

    /** The JVM frees this before it runs out, which lets a wait finish and warns the next. */
    private static volatile SoftReference<byte[]> spare = new SoftReference<>(null);
    /** For a model that fills the heap between two waits, and so uses up the spare too. */
    private static volatile byte[] reserve;
    /** Keeps the compiler from dropping {@link #descend}. */
    private static long unused;

    private Headroom() {}

    /** Throws {@link OutOfMemoryError} if the heap is nearly full. */
    static void requireHeap() {
        if (reserve != null && spare.get() != null) return;
        // The spare that was just freed would always fit again, so ask for both.
        byte[] nextReserve = new byte[SPARE_BYTES];
        spare = new SoftReference<>(new byte[SPARE_BYTES]);
        reserve = nextReserve;
    }

    /** Gives what the work throws, or null. If it has filled the heap, this frees the reserve. */
    static Throwable failureOf(Runnable work) {
        Throwable failure = Failures.of(work);
        freeReserveIfHeapRanOut();
        return failure;
    }

    /** The model may have caught the error, so this goes by the spare. */
    static void freeReserveIfHeapRanOut() {
        if (spare.get() == null) reserve = null;
    }

    /**
     * Gives the depth of the stack, or throws {@link StackOverflowError} beyond {@link
     * #MOST_FRAMES}. A virtual thread that waits moves its frames to the heap, so an endless
     * recursion might otherwise go on until that is full.
     */
    static long checkedDepth() {
        long frames = StackWalker.getInstance().walk(Stream::count);
        if (frames > MOST_FRAMES)
            throw new StackOverflowError("a process waits under " + frames + " nested calls");
        return frames;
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
