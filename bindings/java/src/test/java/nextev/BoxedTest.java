package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.io.*;
import java.util.*;
import nextev.study.*;
import org.junit.jupiter.api.Test;

class BoxedTest {
    @Test
    void aDeskServesCustomersBeyondTheCachedIntegers() {
        try (ValueCalendar<Integer> calendar = new ValueCalendar<>();
             Resource<Integer> desk = new Resource<>(calendar, 1, Discipline.FIFO)) {
            for (int customer = 1; customer <= 200; customer++) desk.request(customer, 0);
            for (int customer = 1; customer <= 200; customer++) {
                calendar.advanceTo(customer);
                assertEquals(customer, desk.release(customer));
                desk.serveNext();
            }
            assertEquals(200, desk.serverStats().released());
            assertEquals(99.5, desk.lineStats().meanWait(), 1e-9);
        }
    }

    @Test
    void onlyPlainValuesAreFoundByEquality() {
        try (WaitingLine<Object> line = new WaitingLine<>(Clock.TICKS, Discipline.LIFO)) {
            List<Object> all = List.of(0.5, 0.5, 500L, "name", new ArrayList<>());
            for (Object entity : all) line.insert(entity, 0);
            assertEquals(List.of(4, 2, 1, -1, -1),
                         List.of(line.indexOf(0.5), line.indexOf(500L),
                                 line.indexOf(new String("name")), line.indexOf(500),
                                 line.indexOf(new ArrayList<>())));
            // A loop does not take the equal of one that has left for that one.
            Iterator<Object> walk = line.iterator();
            line.remove(all.get(1));
            for (int i : new int[] {4, 3, 2, 0}) assertSame(all.get(i), walk.next());
            assertFalse(walk.hasNext());
        }
    }

    @Test
    @SuppressWarnings("deprecation")
    void releasingNobodyThrowsWhileThereAreHolders() {
        try (Calendar calendar = new Calendar();
             Resource<String> desk = new Resource<>(calendar, 1, Discipline.FIFO)) {
            desk.release();
            desk.request("holder", 0);
            assertThrows(IllegalStateException.class, desk::release);
            assertThrows(IllegalArgumentException.class, () -> desk.requestUnits("none", 0, 0));
            assertTrue(desk.setPriority("holder", 3) && !desk.setPriority("other", 3));
            assertEquals(new Resource.Victim<>("holder", 3), desk.nextVictim());
        }
    }
}
