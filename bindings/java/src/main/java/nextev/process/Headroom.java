package nextev.process;

import java.lang.ref.SoftReference;
import java.util.stream.Stream;
import nextev.internal.Failures;

/**
 * Passing the turn takes stack and heap. If either ran out just then, nobody would have the turn,
 * and the run would hang. So these checks come where a call can still fail: the heap's before each
 * wait and each event of a run, and the stack's before a wait, once the stack has been found to be
 * deep.
 */
final class Headroom {
    /** More than a model has without a recursion. */
    private static final int DEEP_FRAMES = 100;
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

    static {
        // A class of the JDK's whose initialiser overflows the stack stays broken for good, so
        // those that the count needs are loaded while the stack is short.
        countFrames();
    }

    private Headroom() {}

    /** Throws {@link OutOfMemoryError} if the heap is nearly full. */
    static void requireHeap() {
        if (!hasHeap()) setHeapAside();
    }

    private static boolean hasHeap() {
        return reserve != null && spare.get() != null;
    }

    /** One thread at a time, since the workers of an experiment all come here at its start. */
    private static synchronized void setHeapAside() {
        if (hasHeap()) return;
        // The spare that was just freed would always fit again, so ask for both.
        byte[] nextSpare = new byte[SPARE_BYTES];
        reserve = new byte[SPARE_BYTES];
        // If those just fitted, this collects the old reserve. A spare that was soft by then would
        // be freed too, and the same would happen at every wait.
        spare = new SoftReference<>(nextSpare);
    }

    /**
     * Gives what the work throws, or null. If it fails with a full heap, this frees the reserve.
     */
    static Throwable failureOf(Runnable work) {
        Throwable failure = Failures.of(work);
        if (failure != null) freeReserveIfHeapIsFull();
        return failure;
    }

    /**
     * A cleared spare shows that the heap has run out, even if the model caught the error. There
     * may be room again by now, and then the model still needs its reserve.
     */
    static void freeReserveIfHeapIsFull() {
        if (reserve == null || spare.get() != null) return;
        try {
            setHeapAside();
        } catch (OutOfMemoryError stillFull) {
            reserve = null;
        }
    }

    /**
     * Says whether the stack is deep, or throws {@link StackOverflowError} beyond {@link
     * #MOST_FRAMES}. A virtual thread that waits moves its frames to the heap, so an endless
     * recursion might otherwise go on until that is full.
     */
    static boolean checkDepth() {
        requireStack();
        long frames = countFrames();
        if (frames > MOST_FRAMES)
            throw new StackOverflowError("a process waits under " + frames + " nested calls");
        return frames > DEEP_FRAMES;
    }

    private static long countFrames() {
        return StackWalker.getInstance().walk(Stream::count);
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
