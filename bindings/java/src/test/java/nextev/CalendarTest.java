package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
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
