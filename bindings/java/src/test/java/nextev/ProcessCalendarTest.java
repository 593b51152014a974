package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import nextev.Calendar.Outcome;
import nextev.process.*;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A simulation's calendar, and what its waits refuse. The twins in tests/java check the rest. */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProcessCalendarTest {
    final Simulation sim = new Simulation();
    final Calendar calendar = sim.calendar();
    final List<String> log = new ArrayList<>();

    @AfterEach
    void close() {
        sim.close();
    }

    void spawnTickers(int count, double length) {
        for (int i = 0; i < count; i++) {
            String name = "p" + i;
            sim.spawn(() -> {
                try {
                    while (true) {
                        sim.hold(length);
                        log.add(name);
                    }
                } finally {
                    log.add("end");
                }
            });
        }
    }

    @Test
    void everyRunOfTheCalendarRunsProcesses() {
        spawnTickers(1, 1);
        PointInTime one = PointInTime.ofDouble(1);
        List<Function<Long, Outcome>> runs =
                List.of(time
                        -> calendar.runUntil(time),
                        time
                        -> calendar.runUntil((double)time),
                        time
                        -> calendar.runUntil(one.plus(time - 1)),
                        time
                        -> calendar.runBefore(time + 1),
                        time
                        -> calendar.runBefore(time + 1.0),
                        time -> calendar.runBefore(one.plus(time)), time -> calendar.runAtMost(1));
        for (Function<Long, Outcome> run : runs) {
            int before = log.size();
            assertEquals(Outcome.DONE, run.apply(before + 1L));
            assertEquals(before + 1, log.size());
        }
        calendar.processNextEvent();
        assertEquals(8, log.size());
        assertThrows(IllegalStateException.class, calendar::popNextEvent);
        assertThrows(IllegalStateException.class, () -> calendar.popNextEventUntil(one.plus(99)));
        calendar.resetTo(7);
        assertEquals("end 7.0 0", log.get(8) + " " + sim.now() + " " + sim.processes());
        calendar.close();
        assertThrows(IllegalStateException.class, sim::processes);
    }

    @Test
    void aStopOnTheCalendarIsSeenBetweenTwoProcesses() {
        sim.spawn(() -> {
            sim.hold(1);
            calendar.stop();
            sim.hold(1);
            calendar.interrupt();
        });
        spawnTickers(1, 1);
        assertEquals(Outcome.STOPPED, sim.run());
        assertEquals(List.of(), log);
        assertEquals(Outcome.STOPPED, sim.run());
        assertEquals(List.of("p0"), log);
    }

    @Test
    void theSameTimeLimitEndsALoopOfProcesses() {
        calendar.setSameTimeLimit(10);
        spawnTickers(2, 0);
        assertThrows(LivelockException.class, sim::run);
        assertEquals(8, log.size());
        calendar.setSameTimeLimit(0);
        sim.runAtMost(3);
        assertEquals(11, log.size());
    }

    @Test
    void aPassiveEventDoesNotKeepTheProcessesGoing() {
        spawnTickers(1, 10);
        sim.step();
        calendar.peekNextEvent().token().setPassive(true);
        sim.spawn(() -> sim.hold(3));
        assertEquals(Outcome.DONE, sim.run());
        assertEquals(3, sim.now());
    }

    @Test
    void aProcessOrAnEventCannotRunOrReset() {
        Runnable tries = () -> {
            for (Runnable call : List.<Runnable>of(sim::run, sim::step, sim::reset, calendar::run,
                                                   calendar::reset, () -> calendar.advanceTo(9)))
                log.add(assertThrows(IllegalStateException.class, call::run).getMessage());
        };
        sim.spawn(tries);
        calendar.postEvent(tries::run, null, 1);
        spawnTickers(1, 5);
        sim.runUntil(2);
        assertEquals(12, log.size());
        assertThrows(IllegalArgumentException.class, () -> sim.resetTo(Double.NaN));
        assertEquals(1, sim.processes());
    }

    @Test
    void onlyAProcessOfThatSimulationCanWait() {
        Servers desk = new Servers(sim, 1);
        Store<String> store = new Store<>(sim);
        Container tank = new Container(sim);
        Condition bell = new Condition(sim);
        SimProcess ended = sim.spawn(() -> {});
        Runnable tries = () -> {
            for (Runnable wait :
                 List.<Runnable>of(()
                                           -> sim.hold(1),
                                   ()
                                           -> desk.use(1),
                                   desk::acquire, store::get,
                                   ()
                                           -> store.put("a"),
                                   ()
                                           -> tank.put(1),
                                   bell::await, () -> bell.awaitUntil(() -> true), ended::join))
                assertThrows(IllegalStateException.class, wait::run);
            log.add("refused");
        };
        tries.run();
        calendar.postEvent(tries::run, null, 0);
        sim.spawn(() -> java.util.concurrent.CompletableFuture.runAsync(tries).join());
        sim.run();
        assertEquals(3, log.size());
        assertEquals(0, desk.busy() + store.size() + tank.value());
    }

    @Test
    void aWaitThatIsRefusedChangesNothingAndKeepsAnInterrupt() {
        Servers desk = new Servers(sim, 1);
        Container tank = new Container(sim, 5);
        Class<IllegalArgumentException> bad = IllegalArgumentException.class;
        SimProcess[] self = new SimProcess[1];
        self[0] = sim.spawn(() -> {
            assertThrows(TimeInconsistencyException.class, () -> sim.hold(-1));
            assertThrows(TimeInconsistencyException.class, () -> tank.get(1, -1));
            assertThrows(bad, () -> sim.hold(Double.NaN));
            assertThrows(bad, () -> sim.hold(Double.POSITIVE_INFINITY));
            assertThrows(bad, () -> desk.use(Double.POSITIVE_INFINITY));
            assertThrows(bad, () -> tank.get(6));
            assertThrows(bad, () -> tank.put(Double.NaN));
            assertThrows(bad, () -> self[0].join());
            assertThrows(NullPointerException.class, () -> desk.acquire(null));
            assertThrows(NullPointerException.class, () -> new Store<String>(sim).put(null));
            Guard none = desk.acquire();
            assertThrows(IllegalStateException.class, none::takeOver);
            log.add(none.why() + " " + sim.hold(0));
        });
        self[0].interrupt();
        sim.run();
        assertEquals(List.of("INTERRUPTED DONE"), log);
        assertEquals(0, desk.lineStats().observations() + tank.getStats().observations());
        assertThrows(bad, () -> new Request().units(0));
        assertThrows(bad, () -> new Request().priority(Double.NaN));
        assertThrows(bad, () -> new Servers(sim, -1));
        assertThrows(bad, () -> desk.breakDown(-1));
        assertThrows(bad, () -> new Store<String>(sim, 0));
        assertThrows(bad, () -> new Container(sim, 1, 2));
        try (Simulation other = new Simulation()) {
            assertThrows(bad, () -> new Condition(other).watch(desk));
        }
        assertEquals(1, desk.onDuty());
    }

    @Test
    void aTestsExceptionComesOutOfItsWait() {
        Condition bell = new Condition(sim);
        sim.spawn(() -> {
            assertThrows(ArithmeticException.class,
                         () -> bell.awaitUntil(() -> 1 / (int)(sim.now() - 1) > 0));
            assertThrows(IllegalStateException.class,
                         () -> bell.awaitUntil(() -> sim.now() > 1 && sim.hold(1) == null, 1));
            log.add("went on");
        });
        calendar.postEvent(bell::signal, null, 1);
        sim.run();
        assertEquals(List.of("went on"), log);
    }

    @Test
    void theSameTimeStatisticMayServeAUseWhosePatienceHasJustRunOut() {
        Servers desk = new Servers(sim, 0);
        sim.spawn(() -> log.add(desk.use(10, new Request().patience(2)).why() + " " + sim.now()));
        calendar.setSameTimeEventStatistic(count -> desk.setServers(1));
        sim.run();
        assertEquals(List.of("DONE 12.0"), log);
    }

    @Test
    void aHookHearsAtOnceThatTheUserHasMovedTheEventOfAProcess() {
        sim.spawn(() -> log.add("starts at " + sim.now()));
        calendar.setTrace((action, event) -> log.add(action + " at " + sim.now()));
        calendar.peekNextEvent().token().reschedule(7);
        sim.run();
        assertEquals(List.of("RESCHEDULE at 0.0", "RUN at 7.0", "starts at 7.0"), log);
    }

    /** Whatever a hook does, everybody ends, and each server comes back. */
    @Test
    void aHookMayInterruptCancelEvictAndThrow() {
        for (int seed = 0; seed < 15; seed++) {
            Random random = new Random(seed);
            Servers desk = new Servers(sim, 2);
            List<SimProcess> people = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                people.add(sim.spawn(() -> {
                    for (int visit = 0; visit < 5; visit++) {
                        Request request = new Request().priority(random.nextInt(3)).preempt();
                        desk.use(random.nextInt(3), request);
                        try (Guard guard = desk.acquire(request)) {
                            if (guard.isHeld()) sim.hold(random.nextInt(3));
                        }
                    }
                }));
            }
            int[] pending = {calendar.size()};
            calendar.setTrace((action, event) -> {
                if (action == Calendar.Action.POST) pending[0]++;
                if (action == Calendar.Action.RUN || action == Calendar.Action.CANCEL) pending[0]--;
                int choice = random.nextInt(60);
                SimProcess other = people.get(random.nextInt(people.size()));
                if (choice == 0) other.cancel();
                if (choice < 4) other.interrupt();
                if (choice == 4) desk.breakDown(1 + random.nextInt(2));
                if (choice == 5) throw new ArithmeticException();
            });
            while (calendar.isEventAvailable()) {
                try {
                    sim.run();
                } catch (ArithmeticException fromHook) {
                    log.add("threw");
                }
            }
            calendar.setTrace(null);
            assertEquals(0, sim.processes() + desk.busy() + desk.waiting());
            assertEquals(0, pending[0]);
        }
        assertFalse(log.isEmpty());
    }

    @Test
    void whatTheModelHasDroppedCanBeCollected() {
        List<WeakReference<Object>> gone = new ArrayList<>();
        SimProcess kept = spawnWithAStoreOfItsOwn(gone);
        sim.run();
        System.gc();
        assertTrue(kept.isDone());
        assertNull(gone.get(0).get());
    }

    SimProcess spawnWithAStoreOfItsOwn(List<WeakReference<Object>> gone) {
        Object item = new Object();
        gone.add(new WeakReference<>(item));
        return sim.spawn(() -> new Store<>(sim).put(item));
    }
}
