import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import nextev.process.Simulation;

/** Threads that start their first simulations together must share the heap that is set aside. */
public final class SmallHeap {
    private static final int THREADS = 64;
    private static final CyclicBarrier start = new CyclicBarrier(THREADS);
    private static final AtomicInteger ran = new AtomicInteger();

    private SmallHeap() {}

    private static void simulate() {
        try {
            start.await();
        } catch (Exception impossible) {
            throw new AssertionError(impossible);
        }
        try (Simulation sim = new Simulation()) {
            sim.spawn(ran::incrementAndGet);
            sim.run();
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) threads[i] = new Thread(SmallHeap::simulate);
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(ran + " ran");
    }
}
