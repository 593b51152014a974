package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EventQueueTest {
    @ParameterizedTest
    @EnumSource(Clock.class)
    void matchesASortedList(Clock clock) {
        Random random = new Random(3);
        List<Event> model = new ArrayList<>();
        try (EventQueue queue = new EventQueue(clock)) {
            queue.reserve(10);
            assertNull(queue.lastTime());
            long now = -500;
            for (int i = 0; i < 20_000; i++) {
                if (random.nextInt(i < 10_000 ? 3 : 2) > 0) {
                    long time = now + random.nextInt(40);
                    Event event = clock == Clock.F64 ? new Event(time + 0.0) : new Event(time);
                    queue.insert(event);
                    model.add(event);
                    model.sort(Comparator.comparingDouble(Event::getTime));
                } else if (!model.isEmpty()) {
                    assertSame(model.get(0), queue.peekNext());
                    now = (long)model.get(0).getTime();
                    assertSame(model.remove(0), queue.getNext());
                    assertEquals(now, queue.lastTime().toDouble());
                    Event past = new Event(now - 1);
                    assertThrows(TimeInconsistencyException.class, () -> queue.insert(past));
                }
                assertEquals(model.size(), queue.size());
            }
            assertFalse(queue.empty());
            queue.clear();
            assertTrue(queue.empty());
            assertNull(queue.peekNext());
            assertNull(queue.getNext());
        }
    }
}
