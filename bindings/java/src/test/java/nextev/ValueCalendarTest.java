package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import nextev.ValueCalendar.Entry;
import org.junit.jupiter.api.Test;

class ValueCalendarTest {
    @Test
    void matchesASortedList() {
        Random random = new Random(5);
        List<Entry<Integer>> model = new ArrayList<>();
        try (ValueCalendar<Integer> calendar = new ValueCalendar<>()) {
            for (int step = 0; step < 5000; step++) {
                Integer value = random.nextInt(40);
                List<Entry<Integer>> equal =
                        model.stream().filter(it -> it.value().equals(value)).toList();
                assertEquals(equal.isEmpty() ? null : equal.get(0), calendar.find(value));
                int kind = random.nextInt(20);
                if (kind < 13) {
                    long delay = random.nextInt(9), priority = random.nextInt(2);
                    long token = calendar.postIn(delay, priority, value);
                    model.add(new Entry<>(token, calendar.getSystemTime().plus(delay), priority,
                                          value));
                    model.sort(Comparator.comparing(Entry<Integer>::time)
                                       .thenComparing(it -> - it.priority()));
                } else if (kind == 13) {
                    assertEquals(equal.size(), calendar.cancelData(value));
                    model.removeAll(equal);
                } else if (kind == 14 && !equal.isEmpty()) {
                    assertEquals(value, calendar.cancel(equal.get(0).token()));
                    assertNull(calendar.cancel(equal.get(0).token()));
                    model.remove(equal.get(0));
                } else if (!model.isEmpty()) {
                    Entry<Integer> first = model.remove(0);
                    assertEquals(first, calendar.peekEntry());
                    assertEquals(first.value(), calendar.peek());
                    assertEquals(first.value(), calendar.pop());
                    assertEquals(first.time(), calendar.getSystemTime());
                }
                assertEquals(model.size(), calendar.size());
            }
            assertEquals(model, calendar.events(Integer.MAX_VALUE));
        }
    }

    @Test
    void movesAndRepeatsValues() {
        try (ValueCalendar<String> calendar = new ValueCalendar<>(Clock.F64)) {
            assertThrows(NullPointerException.class, () -> calendar.post(1, null));
            long series = calendar.postEvery(1.0, 0.5, 0, "tick"), once = calendar.post(9, "once");
            calendar.postAhead(1.0, 0, "first");
            assertTrue(calendar.reschedule(once, 1.5) && calendar.setPriority(once, 1) &&
                       calendar.setPassive(series, true));
            assertNull(calendar.popUntil(0.5));
            List<String> taken = new ArrayList<>();
            calendar.setTrace((action, entry) -> taken.add(entry.value()));
            while (calendar.activeSize() > 0) calendar.pop();
            assertEquals(List.of("first", "tick", "once"), taken);
            assertEquals(PointInTime.ofDouble(1.5), calendar.get(series).time());
            assertFalse(calendar.isPending(once));
        }
    }
}
