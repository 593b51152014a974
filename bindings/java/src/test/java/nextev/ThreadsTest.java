package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import nextev.study.*;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ThreadsTest {
    private final ExecutorService pool = Executors.newCachedThreadPool();
    private final Calendar calendar = new Calendar();

    @AfterEach
    void close() {
        pool.shutdown();
        calendar.close();
    }

    private <T> T elsewhere(Callable<T> call) {
        try {
            return pool.submit(call).get();
        } catch (InterruptedException | ExecutionException failed) {
            throw new AssertionError(failed);
        }
    }

    @Test
    void aModelMovesBetweenThreads() {
        assertEquals(0, elsewhere(() -> new Calendar()).now());
        WaitingLine<String> line = new WaitingLine<>(calendar, Discipline.FIFO);
        line.insert("a", 0);
        calendar.postEvent(line::popFirst, null, 5);
        assertEquals(Calendar.Outcome.DONE, elsewhere(calendar::run));
        assertEquals(5, line.stats().meanWait());
        List.of(calendar, line).forEach(it -> it.release());
        assertEquals(5, calendar.now());
    }

    @Test
    void anEventMayWaitWhileAnotherThreadPosts() {
        new CalendarCallback() {
            @Override
            public void execute() {
                if (calendar.now() < 100) elsewhere(() -> calendar.postEventIn(this, null, 1));
                if (calendar.now() != 50) return;
                for (Runnable misuse : List.<Runnable>of(calendar::run, calendar::close))
                    elsewhere(() -> assertThrows(IllegalStateException.class, misuse::run));
            }
        }.execute();
        calendar.run();
        assertEquals(100, calendar.now());
    }

    private Future<Boolean> runForEver() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        calendar.reset();
        calendar.postEventEvery(started::countDown, null, 0, 1, 0);
        Future<Boolean> run = pool.submit(
                () -> calendar.run() == Calendar.Outcome.STOPPED && Thread.interrupted());
        started.await();
        return run;
    }

    @Test
    void aWatchdogEndsARun() throws Exception {
        Future<Boolean> run = runForEver();
        for (int i = 0; i < 1000; i++) assertTrue(calendar.toString().startsWith("Calendar["));
        calendar.stop();
        assertFalse(run.get());

        calendar.interrupt();
        long before = calendar.now();
        assertEquals(Calendar.Outcome.STOPPED, calendar.runUntil(before + 9));
        assertEquals(before, calendar.now());
        assertEquals(Calendar.Outcome.DONE, calendar.runAtMost(1));

        calendar.setInterruptible(true);
        run = runForEver();
        pool.shutdownNow();
        assertTrue(run.get());
    }

    @Test
    void overlappingCallsThrowAndLoseNothing() throws Exception {
        AtomicInteger refused = new AtomicInteger(), ran = new AtomicInteger();
        CalendarCallback count = ran::incrementAndGet;
        Callable<Integer> racer = () -> {
            int posted = 0;
            while (posted < 20_000 || refused.get() == 0) {
                try {
                    calendar.postEventIn(count, null, posted % 100);
                    if (++posted % 7 == 0) calendar.runAtMost(5);
                } catch (IllegalStateException overlap) {
                    refused.incrementAndGet();
                }
            }
            return posted;
        };
        int posted = 0;
        for (Future<Integer> each : pool.invokeAll(List.of(racer, racer, racer)))
            posted += each.get();
        calendar.run();
        assertEquals(posted, ran.get());
    }

    @Test
    void closingUnderAnotherThreadIsSafe() throws Exception {
        for (int round = 0; round < 200; round++) {
            Tally tally = new Tally();
            Future<?> adding = pool.submit(() -> {
                for (double value = 1;; value *= -1.001) tally.add(value % 1e100);
            });
            while (!tally.toString().endsWith("[closed]")) {
                try {
                    tally.close();
                } catch (IllegalStateException overlap) {
                    Thread.yield();
                }
            }
            assertInstanceOf(RuntimeException.class,
                             assertThrows(ExecutionException.class, adding::get).getCause());
        }
    }
}
