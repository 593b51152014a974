package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random operations, from callbacks too, on a calendar and on a TreeSet. */
class CalendarModelTest {
    private final class Entry {
        long time, priority, sequence;
        EventToken token;
        int ran, cancelled;

        void process() {
            assertSame(model.pollFirst(), this);
            ran++;
            now = time;
            assertEquals(now, calendar.nowDouble());
            for (int i = random.nextInt(3); i > 0; i--) change();
        }

        void cancel() {
            assertTrue(model.remove(this));
            assertFalse(token.isPending());
            cancelled++;
        }
    }

    private final TreeSet<Entry> model =
            new TreeSet<>(Comparator.<Entry>comparingLong(it -> it.time)
                                  .thenComparingLong(it -> - it.priority)
                                  .thenComparingLong(it -> it.sequence));
    private final List<Entry> all = new ArrayList<>();
    private final Random random = new Random(7);
    private Calendar calendar;
    private long now, sequence, spread;

    private void post() {
        Entry it = new Entry();
        it.time = now + random.nextLong(spread);
        it.priority = random.nextInt(3) - 1;
        int how = random.nextInt(4);
        it.sequence = how == 0 ? -++sequence : ++sequence;
        it.token = switch (how) {
            case 0 -> calendar.postEventAhead(it::process, it::cancel, it.time, it.priority);
            case 1 -> calendar.postEventIn(it::process, it::cancel, it.time - now, it.priority);
            case 2 -> calendar.postEvent(it::process, it::cancel, it.time, it.priority);
            default -> calendar.postEvent(it::process, it::cancel, PointInTime.ofTicks(it.time), (int) it.priority);
        };
        model.add(it);
        all.add(it);
    }

    private void change() {
        Entry it = all.get(all.size() - 1 - random.nextInt(Math.min(all.size(), 3000)));
        boolean pending = model.contains(it);
        assertEquals(pending, it.token.isPending());
        int how = random.nextInt(6);
        if (how == 0) {
            assertEquals(pending, it.token.cancel());
        } else if (how < 3) {
            model.remove(it);
            it.sequence = ++sequence;
            if (how == 1) assertEquals(pending, it.token.reschedule(it.time = now + random.nextLong(spread)));
            else assertEquals(pending, it.token.setPriority(it.priority = random.nextInt()));
            if (pending) model.add(it);
        } else {
            post();
        }
    }

    private void look() {
        assertEquals(model.size(), calendar.size());
        assertEquals(!model.isEmpty(), calendar.isEventAvailable());
        assertEquals(model.stream().map(it -> it.token).toList(), calendar.events(Integer.MAX_VALUE).stream().map(ScheduledEvent::token).toList());
        if (model.isEmpty()) assertNull(calendar.peekNextEventTime());
        else assertEquals(model.first().time, calendar.peekNextEventTime().toDouble());
    }

    @ParameterizedTest
    @EnumSource(Clock.class)
    void matchesATreeSet(Clock clock) {
        calendar = new Calendar(clock);
        for (int round = 0; round < 200; round++) {
            spread = 1L << random.nextInt(30);
            for (int i = round % 50 == 9 ? 20_000 :
                1 << random.nextInt(12);
                i > 0; i--) post();
                for (int i = random.nextInt(200); i > 0; i--) change();
                look();
                switch (random.nextInt(6)) {
                case 0 -> calendar.runAtMost(random.nextInt(5000));
                case 1 -> {
                    long end = now + spread / 2;
                    calendar.runUntil(end);
                    assertTrue(model.isEmpty() || model.first().time > end);
                    assertEquals(now = end, calendar.nowDouble());
                }
                case 2 -> {
                    calendar.cancelIf(event -> event.priority() == 1);
                    assertTrue(model.stream().noneMatch(it -> it.priority == 1));
                }
                case 3 -> calendar.shrinkToFit();
                default -> {
                    for (int i = 0; i < 2000 && !model.isEmpty(); i++) calendar.processNextEvent();
                }
            }
            look();
        }
        calendar.cancelAllEvents();
        assertTrue(all.stream().allMatch(it -> it.ran + it.cancelled == 1));
        calendar.close();
    }
}
