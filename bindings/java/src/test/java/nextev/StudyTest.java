package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import java.util.function.BiConsumer;
import nextev.study.*;
import nextev.study.Resource.Admission;
import org.junit.jupiter.api.Test;

class StudyTest {
    private final Calendar calendar = new Calendar();

    private String walk(BiConsumer<WaitingLine<String>, String> change) {
        try (WaitingLine<String> line = new WaitingLine<>(calendar, Discipline.FIFO)) {
            for (String it : List.of("a", "b", "c", "d")) line.insert(it, 0);
            StringBuilder seen = new StringBuilder();
            for (String it : line) {
                seen.append(it);
                change.accept(line, it);
            }
            return seen.toString();
        }
    }

    @Test
    void aLoopMayChangeItsLine() {
        assertEquals("acd", walk((line, it) -> line.withdraw("b")));
        assertEquals("a", walk((line, it) -> line.clear()));
        assertEquals("abcd", walk((line, it) -> line.setPriority(it, -1)));
        assertEquals("abcd", walk((line, it) -> line.setPriority("d", 0.5)));
        assertEquals("abxcd", walk((line, it) -> {
                         if (it.equals("a")) line.insertAfter("x", "b");
                     }));
        assertEquals("abcx", walk((line, it) -> {
                         if (it.equals("c") && line.insert("x", 0)) line.withdraw("d");
                     }));
    }

    @Test
    void aLineHoldsAnyClassByIdentity() {
        QueueStats stats;
        try (WaitingLine<Object> line = new WaitingLine<>(Clock.F64, Discipline.FIFO)) {
            List<Object> all = new ArrayList<>();
            for (int i = 0; i < 1000; i++) all.add(new ArrayList<>());
            for (int i = 999; i >= 0; i--) assertTrue(line.insert(all.get(i), -i / 1000.0));
            assertThrows(IllegalArgumentException.class, () -> line.insert(all.get(7), 0));
            assertThrows(IllegalArgumentException.class, () -> line.insert("new", Double.NaN));
            line.setTime(2.5);
            assertTrue(assertThrows(TimeInconsistencyException.class, () -> line.setTime(1))
                               .getMessage()
                               .matches(".*1.0.*2.5.*"));
            for (int i = 1; i < 1000; i += 2) assertTrue(line.withdraw(all.get(i)));
            for (int i = 0; i < 1000; i += 2) assertSame(all.get(i), line.popFirst());
            assertEquals("[]", line.toString());
            stats = line.stats();
        }
        assertEquals(new QueueStats(0, 0, 1000, 500, 0, 0, 500, 0, 0, 0, 1000, 0, 2.5, 0, 2.5, 2.5),
                     stats);
    }

    @Test
    void aSmallJobThatIsDrawnToTheFrontIsServed() {
        try (Resource<String> desk = new Resource<>(calendar, 4, Discipline.RANDOM)) {
            assertEquals(Admission.GRANTED, desk.request("long", 0));
            assertEquals(Admission.QUEUED, desk.requestUnits("large", 4, 0));
            assertEquals(Admission.GRANTED, desk.request("small", 0));
            assertNull(desk.serveNext());
        }
    }

    @Test
    void anUrgentJobTakesSeveralServers() {
        try (Resource<String> desk = new Resource<>(calendar, 2, Discipline.FIFO)) {
            assertFalse(desk.overbook("a", 1, 0));
            desk.request("a", 0);
            desk.request("b", 0);
            assertFalse(desk.overbook("x", 2, 0));
            assertThrows(IllegalArgumentException.class, () -> desk.overbook("x", 0, 1));
            assertThrows(IllegalArgumentException.class, () -> desk.overbook("a", 2, 1));
            assertEquals(List.of("a", "b"), desk.entities());
            assertTrue(desk.overbook("x", 2, 1));
            while (desk.busy() > 2) desk.evict(desk.nextVictim().entity(), true);
            assertEquals(List.of("x", "a", "b"), desk.entities());
        }
    }

    @Test
    void aResourceGrantsQueuesAndPreempts() {
        try (Resource<String> desk = new Resource<>(calendar, 1, Discipline.FIFO)) {
            desk.setLineLimit(1);
            assertNull(desk.preempt("a", 1));
            assertEquals(List.of(Admission.values()),
                         List.of(desk.request("a", 0), desk.request("b", 0), desk.request("c", 0)));
            assertThrows(IllegalArgumentException.class, () -> desk.request("a", 0));
            assertThrows(IllegalArgumentException.class, () -> desk.preempt("b", 1));
            calendar.advanceTo(2);
            assertEquals("a", desk.preempt("d", 1));
            assertEquals(List.of("d", "a", "b"), desk.entities());
            calendar.advanceTo(4);
            desk.setServers(2);
            assertEquals(new Resource.Served<>("a", 2, true), desk.serveNext());
            assertNull(desk.serveNext());
            assertEquals(List.of(4.0, Double.NaN), List.of(desk.release("a"), desk.release("b")));
            assertTrue(desk.withdraw("b") && !desk.withdraw("d"));
            assertEquals(new ResourceStats(2, 1, 1, 1, 1, 1), desk.serverStats());
            assertEquals(1, desk.lineStats().refused());
            assertTrue(desk.report("100%s\n").lines().toList().get(1).startsWith("100%s   FIFO"));
            desk.reset();
            assertEquals("Resource[busy=0, waiting=0]", desk.toString());
        }
    }

    @Test
    void levelsAndTalliesSummarise() {
        try (Level stock = new Level(calendar, 4); Tally waits = new Tally()) {
            calendar.advanceTo(1);
            stock.add(-4);
            calendar.advanceTo(2);
            calendar.close();
            assertThrows(IllegalArgumentException.class, () -> stock.set(Double.NaN));
            assertEquals(new Summary(1, 2, 2, 0, 4), stock.stats());
            for (double wait : new double[] {0, 1, 2}) waits.add(wait);
            assertThrows(IllegalArgumentException.class, () -> waits.add(1 / 0.0));
            assertEquals(new Summary(3, 1, 1, 0, 2), waits.stats());
            assertEquals(1, waits.quantile(0.5), 0.01);
            assertEquals(1 / 3.0, waits.shareAtMost(0));
            assertEquals(4.302652730 / Math.sqrt(3), waits.halfWidth(0.95), 1e-8);
            assertEquals(Double.NaN, waits.halfWidth(95));
        }
    }
}
