package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import nextev.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CalendarTest {
    private final Calendar calendar = new OrderedTreeSetCalendar();
    private final StringBuilder log = new StringBuilder();

    private CalendarCallback note(char letter) {
        return () -> log.append(letter);
    }

    @AfterEach
    void close() {
        calendar.close();
    }

    @Test
    void runsByTimeThenHigherPriorityThenPostingOrder() {
        PointInTime later = calendar.getSystemTime().plus(5);
        calendar.postEvent(note('d'), null, later.plus(1), 9);
        calendar.postEvent(note('b'), null, later);
        calendar.postEvent(note('c'), null, later);
        calendar.postEvent(null, null, later);
        calendar.postEvent(note('a'), null, later, 1);
        assertEquals(later, calendar.peekNextEventTime());
        while (calendar.isEventAvailable()) calendar.processNextEvent();
        assertEquals("abcd", log.toString());
        assertEquals(6, calendar.getSystemTime().ticks());
        assertThrows(NoSuchElementException.class, calendar::processNextEvent);
    }

    @Test
    void refusesBadTimesAndKeepsEverything() {
        EventToken token = calendar.postEvent(note('a'), note('x'), 9);
        calendar.advanceTo(4);
        assertThrows(TimeInconsistencyException.class, () -> calendar.postEvent(null, null, 3));
        assertThrows(TimeInconsistencyException.class, () -> calendar.postEventIn(null, null, -1));
        assertThrows(TimeInconsistencyException.class, () -> token.reschedule(3));
        assertThrows(TimeInconsistencyException.class, () -> calendar.advanceTo(10));
        assertThrows(TimeInconsistencyException.class, () -> calendar.runUntil(3));
        assertThrows(IllegalArgumentException.class, () -> calendar.postEvent(null, null, 5.5));
        assertThrows(IllegalArgumentException.class,
                     () -> calendar.postEventIn(null, null, Long.MAX_VALUE));
        assertThrows(IllegalArgumentException.class, () -> calendar.runAtMost(-1));
        assertEquals(Calendar.Outcome.DONE, calendar.run());
        assertEquals("a", log.toString());
    }

    @Test
    void keepsRealTimesExactly() {
        try (Calendar real = new Calendar(Clock.F64)) {
            real.postEvent(note('b'), null, 0.1 + 0.2);
            real.postEventIn(note('a'), null, 0.3);
            real.runBefore(0.0);
            real.runBefore(0.1 + 0.2);
            assertEquals("a", log.toString());
            assertEquals(PointInTime.ofDouble(0.1 + 0.2), real.getSystemTime());
            real.runUntil(real.getSystemTime());
            assertEquals("ab", log.toString());
            assertThrows(IllegalArgumentException.class,
                         () -> real.postEvent(null, null, Double.NaN));
            assertThrows(IllegalArgumentException.class,
                         () -> real.postEvent(null, null, (1L << 53) + 1));
            assertThrows(TimeInconsistencyException.class, () -> real.runUntil(-1.0));
            assertThrows(IllegalStateException.class, real::now);
        }
    }

    @Test
    void stopsPopsAndResets() {
        calendar.postEvent(calendar::stop, null, 1L << 40);
        CalendarCallback never = note('n');
        calendar.postEvent(never, null, 1L << 41, Long.MIN_VALUE);
        EventToken dropped = calendar.postEvent(never, never, 1L << 42);
        assertEquals(Calendar.Outcome.STOPPED, calendar.runUntil(1L << 50));
        assertNull(calendar.popNextEventUntil(calendar.getSystemTime()));
        ScheduledEvent popped = calendar.popNextEvent();
        assertEquals(new ScheduledEvent(popped.token(), PointInTime.ofTicks(1L << 41),
                                        Long.MIN_VALUE, never, null),
                     popped);
        calendar.reset();
        calendar.reserve(100);
        calendar.postEvent(note('a'), null, 0);
        assertFalse(dropped.cancel());
        calendar.run();
        assertEquals("a", log.toString());
    }

    @Test
    void endsALivelock() {
        calendar.setSameTimeLimit(50);
        new CalendarCallback() {
            @Override
            public void execute() {
                calendar.postEventIn(this, null, 0);
            }
        }.execute();
        assertThrows(LivelockException.class, calendar::run);
        assertEquals(50, calendar.concurrentEvents());
        assertEquals(1, calendar.size());
    }

    @Test
    void feedsTheNumberOfEventsAtEachTime() {
        List<Long> counts = new ArrayList<>();
        calendar.setSameTimeEventStatistic(counts::add);
        for (long time : new long[] {0, 2, 2, 2, 7, 7}) calendar.postEvent(null, null, time);
        calendar.runUntil(8);
        assertEquals(List.of(1L, 3L, 2L), counts);
        assertEquals(new Calendar.SameTimeStats(3, 6, 3), calendar.sameTimeStats());
    }

    @Test
    void tracesAndFingerprints() {
        calendar.setTrace((action, event) -> log.append(action).append(event.time()).append(' '));
        calendar.setFingerprint(true);
        calendar.postEvent(note('a'), null, 1, -4).reschedule(3);
        calendar.postEvent(null, note('x'), 2).cancel();
        calendar.run();
        assertEquals("POST1 RESCHEDULE3 POST2 CANCEL2 xRUN3 a", log.toString());
        long hash = 0;
        for (long word : new long[] {3, -4}) {
            hash = ((hash ^ word) + 1) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 32;
        }
        assertEquals(hash, calendar.fingerprint());
    }

    @Test
    void runsSeriesAndPassiveEvents() {
        try (Calendar real = new Calendar(Clock.F64)) {
            EventToken monitor = real.postEventEvery(note('m'), note('x'), 0.1, 0.1, 0);
            real.runUntil(2.0);
            assertEquals("m".repeat(20), log.toString());
            assertTrue(monitor.setPassive(true));
            real.postEvent(null, null, 2.25);
            assertEquals(1, real.activeSize());
            real.run();
            assertTrue(monitor.cancel());
            assertEquals("m".repeat(22) + "x", log.toString());
        }
        log.setLength(0);
        calendar.postEventEvery(
                () -> calendar.peekNextEvent().token().cancel(), note('c'), 1, 1, 0);
        calendar.run();
        calendar.postEventEvery(note('l'), null, 5, Long.MAX_VALUE, 0);
        calendar.postEventEvery(note('n'), note('h'), 2, 1, 0);
        calendar.setTrace((action, event) -> event.token().cancel());
        calendar.run();
        assertEquals("chl", log.toString());
        assertEquals(0, calendar.size());
    }

    @Test
    void startsAtANegativeTime() {
        try (Calendar real = new Calendar(Clock.F64)) {
            real.resetTo(-9.5);
            for (char letter : "abc".toCharArray())
                real.postEvent(note(letter), null, letter - 'c');
            real.runBefore(-1.0);
            assertEquals("a", log.toString());
            assertThrows(TimeInconsistencyException.class, () -> real.runUntil(-1.5));
            real.runBefore(0.0);
            assertEquals("ab", log.toString());
            assertEquals("Calendar[now=0.0, pending=1]", real.toString());
        }
    }

    @Test
    void scansLazilyWhileItChanges() {
        for (long time = 0; time < 100; time++) calendar.postEvent(null, null, time);
        Iterator<ScheduledEvent> early = calendar.scan().iterator();
        for (ScheduledEvent event : calendar.scan())
            if (event.time().ticks() % 2 == 1) event.token().cancel();
        assertEquals(2450, calendar.stream().mapToLong(event -> event.time().ticks()).sum());
        calendar.reset();
        assertFalse(early.hasNext());
    }

    @Test
    void messagesGiveTheValuesAndTheRemedy() {
        calendar.postEvent(null, null, 77);
        calendar.advanceTo(42);
        Map<Runnable, String> expected = Map.of(
                ()
                        -> calendar.postEvent(null, null, 13),
                ".*13.*42.*",
                ()
                        -> calendar.postEventIn(null, null, -3),
                ".*-3.*42.*",
                ()
                        -> calendar.runUntil(13),
                ".*13.*42.*",
                ()
                        -> calendar.advanceTo(99),
                ".*99.*77.*",
                ()
                        -> calendar.postEventEvery(null, null, 50, 0, 0),
                ".*period 0.*", () -> calendar.postEvent(null, null, 50.5), ".*50.5.*Clock.F64.*");
        expected.forEach(
                (call, pattern)
                        -> assertLinesMatch(List.of(pattern),
                                            List.of(assertThrows(RuntimeException.class, call::run)
                                                            .getMessage())));
    }

    @Test
    void convertsDurations() {
        PointInTime time = PointInTime.fromSeconds(1.5).plus(Duration.fromMilliSeconds(250));
        assertEquals(1750, time.toMilliSeconds());
        assertEquals(PointInTime.ofTicks(1_749_999_999_000L),
                     time.minus(Duration.fromNanoSeconds(1)));
        assertEquals(Duration.fromMicroSeconds(1e6).plus(Duration.fromSeconds(0.75)),
                     time.minus(PointInTime.ZERO));
        assertThrows(ArithmeticException.class, () -> Duration.fromSeconds(1e7));
        assertThrows(IllegalArgumentException.class, () -> Duration.fromSeconds(Double.NaN));
        assertThrows(IllegalStateException.class, () -> PointInTime.ofDouble(1).toSeconds());
    }

    @Test
    void sharesAnInstance() {
        assertFalse(Calendar.hasInstance());
        try (Calendar made = Calendar.getInstance()) {
            assertSame(made, Calendar.getInstance());
            Calendar.setInstance(calendar);
            assertSame(calendar, Calendar.getInstance());
            assertTrue(Calendar.hasInstance());
        } finally {
            Calendar.setInstance(null);
        }
    }
}
