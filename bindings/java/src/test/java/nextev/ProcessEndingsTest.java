package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import nextev.Calendar.Outcome;
import nextev.process.*;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a process or a run ends, nothing hangs and no thread is left behind. */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@SuppressWarnings("try")
class ProcessEndingsTest {
    final Simulation sim = new Simulation();
    final Servers desk = new Servers(sim, 1);
    final Condition never = new Condition(sim);
    final List<String> log = new ArrayList<>();
    final List<Thread> threads = new ArrayList<>();

    SimProcess spawn(Runnable body) {
        return sim.spawn(() -> {
            threads.add(Thread.currentThread());
            body.run();
        });
    }

    SimProcess waitsForEver(Runnable atLast) {
        return spawn(() -> {
            try {
                never.await();
            } finally {
                atLast.run();
            }
        });
    }

    static void crash(String text) {
        throw new ArithmeticException(text);
    }

    @AfterEach
    void noThreadIsLeft() {
        sim.close();
        for (Thread thread : threads) assertFalse(thread.isAlive(), thread.getName());
    }

    @Test
    void anExceptionComesOutOfTheRunWithItsOwnStackAndTheRunGoesOn() {
        SimProcess crashes = spawn(() -> {
            try (Guard guard = desk.acquire()) {
                sim.hold(1);
                crash("a");
            }
        });
        spawn(() -> log.add(desk.use(1).why() + " " + crashes.join()));
        ArithmeticException thrown = assertThrows(ArithmeticException.class, sim::run);
        assertEquals("crash", thrown.getStackTrace()[0].getMethodName());
        assertFalse(threads.get(0).isAlive());
        assertEquals(Outcome.DONE, sim.run());
        assertEquals(List.of("DONE REFUSED"), log);
    }

    @Test
    void anEventsExceptionDoesNotPassThroughAProcess() {
        spawn(() -> log.add(sim.hold(2).name()));
        sim.calendar().postEvent(() -> crash("event"), null, 1);
        assertThrows(ArithmeticException.class, sim::run);
        sim.run();
        assertEquals(List.of("DONE"), log);
    }

    @Test
    void aCancelledProcessIsUnwoundWithinTheCallWhoeverMakesIt() {
        SimProcess[] victims = new SimProcess[3];
        for (int i = 0; i < 3; i++) victims[i] = waitsForEver(() -> log.add("unwound"));
        spawn(() -> log.add("process " + victims[0].cancel()));
        sim.calendar().postEvent(() -> log.add("event " + victims[1].cancel()), null, 1);
        sim.run();
        log.add("caller " + victims[2].cancel() + " " + victims[2].cancel());
        assertEquals(List.of("unwound", "process true", "unwound", "event true", "unwound",
                             "caller true false"),
                     log);
        for (Thread thread : threads) assertFalse(thread.isAlive());
    }

    @Test
    void aProcessThatWasCancelledBeforeItsStartNeverRuns() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        spawn(() -> log.add("ran")).cancel();
        sim.run();
        assertEquals(List.of(), log);
        for (Thread thread : Thread.getAllStackTraces().keySet())
            assertTrue(before.contains(thread) || !thread.getName().startsWith("nextev"));
    }

    @Test
    void anEventThatInterruptsItsThreadStopsTheRunAndThatThreadIsNotLeft() {
        Thread[] driver = new Thread[1];
        sim.calendar().postEvent(() -> driver[0] = Thread.currentThread(), null, 1);
        sim.calendar().postEvent(() -> driver[0].interrupt(), null, 2);
        spawn(() -> sim.hold(3));
        assertEquals(Outcome.STOPPED, sim.run());
        assertTrue(Thread.interrupted());
        assertTrue(driver[0] == Thread.currentThread() || !driver[0].isAlive());
    }

    void useAtEvery(int calls, int depth) {
        assertTrue(depth < 100_000 + 5000 * calls, "the recursion was let go on");
        if (depth % calls == 0) desk.use(1);
        useAtEvery(calls, depth + 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10, 20, 30, 100})
    void anEndlessRecursionComesOutOfTheRun(int callsBetweenWaits) {
        spawn(() -> useAtEvery(callsBetweenWaits, 0));
        assertThrows(StackOverflowError.class, sim::run);
        assertEquals(0, sim.processes() + desk.busy() + sim.calendar().size());
    }

    void holdOnTheWayDown(int depth) {
        if (depth == 0) return;
        // Enough real time must pass for the run to pause.
        long until = System.nanoTime() + 10_000;
        while (System.nanoTime() < until) Thread.onSpinWait();
        sim.hold(1);
        holdOnTheWayDown(depth - 1);
    }

    @Test
    void aPauseUnderADeepStackIsNotFelt() {
        spawn(() -> holdOnTheWayDown(6000));
        assertEquals(Outcome.DONE, sim.run());
        assertEquals(6000, sim.now());
    }

    @Test
    void aResetCancelsWhatTheSameTimeStatisticSpawnsMeanwhile() {
        spawn(() -> {});
        sim.run();
        sim.calendar().setSameTimeEventStatistic(count -> {
            log.add("told");
            spawn(() -> log.add("ran"));
        });
        sim.reset();
        sim.calendar().setSameTimeEventStatistic(null);
        assertEquals(0, sim.processes());
        sim.run();
        assertEquals(List.of("told"), log);
    }

    @Test
    void aCancelCallbackMayCloseOutsideARun() {
        waitsForEver(() -> log.add("unwound"));
        sim.run();
        sim.calendar().postEvent(null, sim::close, 1).cancel();
        assertEquals(List.of("unwound"), log);
        assertThrows(IllegalStateException.class, () -> sim.spawn(() -> {}));
    }

    @ParameterizedTest
    @CsvSource({"0, true", "6, false"})
    void endlessRunsOnEveryCoreLeaveRoomForAnother(int moreRuns, boolean isFlagSet)
            throws InterruptedException {
        List<Thread> callers = new ArrayList<>();
        for (int i = 0; i < Runtime.getRuntime().availableProcessors() + moreRuns; i++) {
            CountDownLatch isRunning = new CountDownLatch(1);
            callers.add(new Thread(() -> {
                try (Simulation endless = new Simulation()) {
                    endless.spawn(() -> {
                        if (isFlagSet) Thread.currentThread().interrupt();
                        for (int hold = 0; hold < 1000; hold++) endless.hold(1);
                        isRunning.countDown();
                        while (true) endless.hold(1);
                    });
                    endless.run();
                }
            }));
            callers.get(i).start();
            isRunning.await();
        }
        spawn(() -> sim.hold(1));
        assertEquals(Outcome.DONE, sim.run());
        callers.forEach(Thread::interrupt);
        for (Thread caller : callers) caller.join();
    }

    @Test
    void eachLaterWaitThrowsAgainEvenInAResourcesClose() {
        SimProcess victim = spawn(() -> {
            try (Guard guard = desk.acquire(); NativeObject slow = () -> sim.hold(1)) {
                never.await();
            } catch (Exception wrong) {
                log.add("caught " + wrong);
            } finally {
                assertThrows(Error.class, () -> desk.use(0));
                log.add("finally");
            }
        });
        sim.run();
        victim.cancel();
        assertEquals(List.of("finally"), log);
        assertEquals(0, desk.busy());
    }

    @Test
    void anyOtherExceptionComesOutOfTheCancel() {
        SimProcess inFinally = waitsForEver(() -> crash("finally"));
        SimProcess inClose = spawn(() -> {
            try (NativeObject resource = () -> crash("close")) {
                never.await();
            }
        });
        sim.run();
        assertEquals("finally",
                     assertThrows(ArithmeticException.class, inFinally::cancel).getMessage());
        assertEquals("close",
                     assertThrows(ArithmeticException.class, inClose::cancel).getMessage());
        assertEquals(0, sim.processes());
    }

    @Test
    void aResetAndACloseEndEveryProcessWhateverTheyThrow() {
        for (Runnable ending : List.<Runnable>of(sim::reset, sim::close)) {
            waitsForEver(() -> crash("old"));
            waitsForEver(() -> spawn(() -> log.add("must not run")));
            waitsForEver(() -> crash("new"));
            sim.runUntil(5);
            ArithmeticException thrown = assertThrows(ArithmeticException.class, ending::run);
            assertEquals("new", thrown.getMessage());
            assertEquals("old", thrown.getSuppressed()[0].getMessage());
            for (Thread thread : threads) assertFalse(thread.isAlive());
        }
        assertEquals(List.of(), log);
        assertThrows(IllegalStateException.class, sim::now);
    }

    @Test
    void aProcessThatGoesOnCatchingIsParkedAndNamed() {
        SimProcess stubborn = sim.spawn(() -> {
            while (true) {
                try {
                    sim.hold(1);
                } catch (Throwable any) {
                    log.add("caught");
                }
            }
        });
        spawn(() -> log.add(0, stubborn.join().name()));
        sim.runUntil(3);
        String message = assertThrows(IllegalStateException.class, stubborn::cancel).getMessage();
        assertTrue(message.startsWith(stubborn + " ") &&
                           message.contains("ProcessEndingsTest.java:"),
                   message);
        assertEquals(Outcome.DONE, sim.run());
        assertEquals("REFUSED", log.get(0));
    }

    @Test
    void aProcessThatCancelsItselfOrItsCancellerRunsOnToItsNextWait() {
        SimProcess[] canceller = new SimProcess[1];
        SimProcess victim = waitsForEver(() -> canceller[0].cancel());
        canceller[0] = spawn(() -> {
            victim.cancel();
            log.add("runs on");
            desk.acquire();
            log.add("too far");
        });
        sim.run();
        assertEquals(List.of("runs on"), log);
        assertEquals(0, desk.busy());
    }

    @Test
    void aProcessThatClosesRunsOnToItsNextWaitAndTheRunClosesTheRest() {
        Store<String> store = new Store<>(sim);
        waitsForEver(() -> log.add("unwound at " + sim.now()));
        spawn(() -> {
            sim.hold(1);
            sim.close();
            log.add("runs on");
            store.put("this could succeed at once");
            log.add("too far");
        });
        sim.calendar().postEvent(() -> log.add("a later event"), null, 1.5);
        assertEquals(Outcome.STOPPED, sim.run());
        assertEquals(List.of("runs on", "unwound at 1.0"), log);
        for (Runnable use : List.<Runnable>of(
                     desk::busy, desk::idle, desk::breakDown, never::signal, never::stats,
                     store::size, store::stats, sim::run, sim::reset, sim::processes,
                     () -> sim.spawn(() -> {}), () -> new Condition(sim), sim.calendar()::size))
            assertEquals("already closed",
                         assertThrows(IllegalStateException.class, use::run).getMessage());
    }

    @Test
    void anotherThreadMayCloseDuringARun() throws InterruptedException {
        CountDownLatch isRunning = new CountDownLatch(1);
        spawn(() -> {
            isRunning.countDown();
            while (true) sim.hold(1);
        });
        Outcome[] outcome = new Outcome[1];
        Thread runner = new Thread(() -> outcome[0] = sim.run());
        runner.start();
        isRunning.await();
        assertThrows(IllegalStateException.class, sim::run);
        sim.close();
        runner.join();
        assertEquals(Outcome.STOPPED, outcome[0]);
        assertFalse(threads.get(0).isAlive());
    }

    @Test
    void interruptingTheCallerStopsTheRunAtTheNextEventAndLeavesTheFlag() {
        Thread caller = Thread.currentThread();
        for (int i = 0; i < 3; i++) {
            spawn(() -> {
                while (true) {
                    sim.hold(1);
                    log.add("step");
                    if (log.size() % 50 == 0) caller.interrupt();
                }
            });
        }
        for (int round = 1; round <= 20; round++) {
            assertEquals(Outcome.STOPPED, sim.run());
            assertEquals(Outcome.STOPPED, sim.run());
            assertTrue(Thread.interrupted());
            assertEquals(50 * round, log.size());
        }
        caller.interrupt();
        sim.close();
        assertTrue(Thread.interrupted());
    }

    @Test
    void interruptingAProcesssThreadEndsNoWait() {
        spawn(() -> {
            Thread.currentThread().interrupt();
            log.add(sim.hold(2) + " " + Thread.interrupted());
        });
        spawn(() -> sim.hold(1));
        assertEquals(Outcome.DONE, sim.run());
        assertEquals(List.of("DONE true"), log);
    }

    @Test
    void aProcessWithNoLineOfTheUsersIsNotReportedAtOneOfOurs() {
        sim.spawn(new Condition(sim)::await);
        sim.run();
        assertTrue(sim.reportWaits().startsWith("a method reference: 1 blocked since 0\n"));
    }

    @Test
    void aGuardThatNobodyClosesStaysHeldAndIsReported() {
        Guard[] kept = new Guard[1];
        spawn(() -> kept[0] = desk.acquire());
        sim.run();
        assertEquals("Guards that are still held, though their process has ended: 1\n",
                     sim.reportWaits());
        int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
        spawn(() -> desk.use(1));
        sim.run();
        assertEquals(
                "ProcessEndingsTest.java:" + line +
                        ": 1 blocked since 0\n  1 waiting for servers, with 1 on duty\n    1 held by a process that has ended\n",
                sim.reportWaits().replaceFirst("Guards.*\n", ""));
        sim.close();
        assertFalse(kept[0].isHeld());
        kept[0].close();
    }

    @Test
    void aSimulationMayRunInsideAProcessOfAnother() {
        spawn(() -> {
            try (Simulation inner = new Simulation()) {
                inner.spawn(() -> {
                    inner.hold(5);
                    assertThrows(IllegalStateException.class, () -> sim.hold(1));
                });
                inner.run();
                sim.hold(inner.now());
            }
        });
        sim.run();
        assertEquals(5, sim.now());
    }
}
