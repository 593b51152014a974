package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.*;
import java.util.function.Consumer;
import nextev.experiment.*;
import nextev.study.Tally;
import org.junit.jupiter.api.Test;

class ExperimentTest {
    static final Experiment ENDLESS = new Experiment().count(Long.MAX_VALUE);

    static String csvOf(Results it) {
        StringBuilder text = new StringBuilder();
        try {
            it.writeCsv(text);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.toString();
    }

    /** Some names are left out, some first come late, and the replications take unequal times. */
    static void ragged(Replication run) {
        RandomStream chance = run.stream("chance");
        for (int i = chance.below(300); i > 0; i--) chance.bits();
        for (int i = chance.below(6); i > 0; i--) {
            double value = chance.below(9) == 0 ? Double.NaN : chance.normal(1e6, 1);
            if (run.number() >= 10 * i - 10) run.record("n" + i, value);
        }
    }

    @Test
    void anyNumberOfThreadsGivesTheSame() {
        Experiment experiment = new Experiment().count(1500);
        Results alone = experiment.threads(1).run(ExperimentTest::ragged);
        assertEquals(5, alone.names().size());
        for (int threads : new int[] {0, 2, 7})
            assertEquals(csvOf(alone),
                         csvOf(experiment.threads(threads).run(ExperimentTest::ragged)));
        for (String name : alone.names()) {
            Tally naive = new Tally();
            Arrays.stream(alone.values(name)).filter(it -> !Double.isNaN(it)).forEach(naive::add);
            assertEquals(1500, alone.values(name).length);
            assertEquals(naive.stats().mean(), alone.mean(name));
            assertEquals(naive.independentHalfWidth(0.9), alone.halfWidth(name, 0.9));
        }
        Results range = experiment.first(1400).count(100).run(ExperimentTest::ragged);
        assertArrayEquals(Arrays.copyOfRange(alone.values("n2"), 1400, 1500), range.values("n2"));
    }

    @Test
    void aReplicationHasItsStreamsAndRefusesMistakes() {
        Replication[] kept = new Replication[1];
        Results one = new Experiment().count(1).first(42).seed(7).run(run -> {
            kept[0] = run;
            assertSame(run.stream("gaps"), run.stream("gaps"));
            assertEquals(new RandomStream(7, 42, "gaps").bits(), run.stream("gaps").bits());
            // These two have one CRC-32.
            run.stream("plumless");
            assertThrows(IllegalArgumentException.class, () -> run.stream("buckeroo"));
            assertThrows(IllegalArgumentException.class, () -> run.record("x", 1 / 0.0));
            run.record("x", Double.NaN);
            assertThrows(IllegalArgumentException.class, () -> run.record("x", 1));
        });
        assertEquals(Double.NaN, one.mean("x"));
        assertThrows(IllegalArgumentException.class, () -> one.values("y"));
        assertThrows(IllegalStateException.class, () -> kept[0].record("late", 1));
        assertThrows(IllegalArgumentException.class, () -> ENDLESS.count(-1));
        assertThrows(IllegalArgumentException.class, () -> ENDLESS.first(2).run(run -> {}));
        assertEquals(0, ENDLESS.count(0).run(run -> fail()).size());
    }

    @Test
    void theLowestExceptionComesOutOnceAllHaveStopped() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        AtomicBoolean laterHasThrown = new AtomicBoolean();
        Consumer<Replication> model = run -> {
            threads.add(Thread.currentThread());
            while (run.number() == 5 && !laterHasThrown.get()) Thread.yield();
            if (run.number() == 6) laterHasThrown.set(true);
            if (run.number() >= 5) throw new ArithmeticException("" + run.number());
        };
        assertEquals("5",
                     assertThrows(ArithmeticException.class, () -> ENDLESS.threads(4).run(model))
                             .getMessage());
        assertTrue(threads.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void goOnSeesEachSizeAndWhatItKeepsNeverChanges() {
        Thread caller = Thread.currentThread();
        List<Results> seen = new ArrayList<>();
        AtomicInteger started = new AtomicInteger();
        Experiment experiment = ENDLESS.threads(3).goOn(soFar -> {
            assertSame(caller, Thread.currentThread());
            seen.add(soFar);
            assertEquals(seen.size(), soFar.size());
            return soFar.size() < 2000;
        });
        Results enough = experiment.run(run -> {
            started.incrementAndGet();
            if (run.number() == 2001) throw new ArithmeticException();
            run.record("number", run.number());
            if (run.number() >= 1999) run.record("from " + run.number(), 0);
        });
        assertEquals(List.of("number", "from 1999"), enough.names());
        assertTrue(started.get() < 3000);
        Results third = seen.get(2);
        assertEquals("replication,number\r\n0,0.0\r\n1,1.0\r\n2,2.0\r\n", csvOf(third));
        assertEquals(1, third.mean("number"));
        assertThrows(IllegalArgumentException.class, () -> third.mean("from 1999"));
    }

    @Test
    void anInterruptEndsItAndDiscardsWhatItCutShort() {
        Thread caller = Thread.currentThread();
        AtomicInteger handedBack = new AtomicInteger();
        Experiment experiment = ENDLESS.threads(2).goOn(soFar -> handedBack.incrementAndGet() > 0);
        Results partial = experiment.run(run -> {
            run.record("was interrupted", Thread.currentThread().isInterrupted() ? 1 : 0);
            if (run.number() < 7) Thread.currentThread().interrupt();
            while (run.number() == 7 && handedBack.get() < 7) Thread.yield();
            if (run.number() == 7) caller.interrupt();
            while (!Thread.currentThread().isInterrupted()) Thread.yield();
        });
        assertTrue(Thread.interrupted());
        assertArrayEquals(new double[7], partial.values("was interrupted"));
    }

    @Test
    void anInterruptEndsAnEndlessRunOfAnInterruptibleCalendar() {
        Thread caller = Thread.currentThread();
        Results none = ENDLESS.threads(1).run(run -> {
            try (Calendar calendar = new Calendar()) {
                calendar.setInterruptible(true);
                calendar.postEventEvery(null, null, 0, 1, 0);
                calendar.postEvent(caller::interrupt, null, 5);
                calendar.run();
            }
        });
        assertTrue(Thread.interrupted());
        assertEquals(0, none.size());
    }

    @Test
    void oneThreadTakesTurnsWithGoOn() {
        int[] runs = {0};
        Experiment experiment = ENDLESS.threads(1).goOn(soFar -> {
            java.util.concurrent.locks.LockSupport.parkNanos(1_000_000);
            assertEquals(soFar.size(), runs[0]);
            return soFar.size() < 10;
        });
        assertEquals(10, experiment.run(run -> runs[0]++).size());
        assertEquals(10, runs[0]);
    }

    @Test
    void aRefusedDifferenceSaysWhy() {
        Results large = new Experiment().run(run -> run.record("x", Double.MAX_VALUE));
        Results small = new Experiment().run(run -> run.record("x", -Double.MAX_VALUE));
        Class<IllegalArgumentException> refused = IllegalArgumentException.class;
        assertEquals("the figure \"x\" is infinite",
                     assertThrows(refused, () -> large.minus(small)).getMessage());
        String unpaired = assertThrows(refused, () -> large.minus(recording(3, 4, 1))).getMessage();
        assertTrue(unpaired.endsWith("10 from number 0 and 3 from number 4"), unpaired);
    }

    static Results recording(int count, int first, int unit, String... names) {
        return new Experiment().count(count).first(first).run(run -> {
            for (String name : names)
                if (!name.equals("gap") || run.number() != 4) run.record(name, run.number() * unit);
        });
    }

    @Test
    void aDifferencePairsTheReplications() {
        Results one = recording(3, 3, 5, "own", "gap", "both");
        Results saving = one.minus(recording(3, 3, 2, "both", "gap", "other"));
        assertEquals("replication,gap,both\r\n3,9.0,9.0\r\n4,,12.0\r\n5,15.0,15.0\r\n",
                     csvOf(saving));
        assertThrows(IllegalArgumentException.class, () -> one.minus(recording(3, 2, 1, "both")));
        assertThrows(IllegalArgumentException.class, () -> one.minus(recording(4, 3, 1, "both")));
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            assertEquals("Saving %s   n     mean    +-95%      min      max\n"
                                 + "gap         2  12.0000  38.1186  9.00000  15.0000\n"
                                 + "both        3  12.0000  7.45241  9.00000  15.0000\n",
                         saving.report("Saving %s\n"));
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void namesStayText() {
        assertEquals(
                "replication,\"a,\"\"b\"\"\",'=1+1,\"' @x;\n\",x-1\r\n1,-1.0,-1.0,-1.0,-1.0\r\n",
                csvOf(recording(1, 1, -1, "a,\"b\"", "=1+1", " @x;\n", "x-1")));
    }
}
