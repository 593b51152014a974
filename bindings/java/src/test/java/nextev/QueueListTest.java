package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.beans.PropertyChangeSupport;
import java.util.*;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QueueListTest {
    private final QueueListFifo<Entity> list = new QueueListFifo<>();
    private final Entity a = new Entity(), b = new Entity(), c = new Entity();

    private static List<Entity> contents(Iterable<Entity> entities) {
        List<Entity> all = new ArrayList<>();
        entities.forEach(all::add);
        return all;
    }

    @AfterEach
    void close() {
        list.close();
    }

    @Test
    void findsNothingThatIsNotThere() {
        for (Entity absent : Arrays.asList(a, null)) {
            assertFalse(list.contains(absent) || list.remove(absent) || list.withdraw(absent) ||
                        list.updatePriority(absent));
            assertEquals(-1, list.get(absent));
            assertNull(list.succ(absent));
            assertEquals(Double.NaN, list.priority(absent));
            assertThrows(IllegalArgumentException.class, () -> list.insertAfter(b, absent));
        }
        assertNull(list.get(-1));
        assertFalse(list.remove(0));
        assertTrue(list.isEmpty());
    }

    @Test
    void iteratesWhileRemoving() {
        List.of(a, b, c).forEach(list::insert);
        Iterator<Entity> it = list.iterator();
        assertThrows(IllegalStateException.class, it::remove);
        assertSame(a, it.next());
        it.remove();
        assertThrows(IllegalStateException.class, it::remove);
        list.remove(it.next());
        assertSame(c, it.next());
        assertThrows(NoSuchElementException.class, it::next);
        assertEquals(List.of(c), contents(list));
    }

    @Test
    void loweringEachPriorityEnds() {
        List.of(a, b, c).forEach(list::insert);
        List<Entity> seen = new ArrayList<>();
        for (Entity entity : list) {
            seen.add(entity);
            entity.setQueueingPriority(-1);
            list.updatePriority(entity);
        }
        assertEquals(List.of(a, b, c), seen);
        list.reset();
        assertTrue(list.isEmpty());
    }

    @Test
    void preemptsWithdrawsAndReports() {
        try (Calendar calendar = new Calendar(Clock.F64)) {
            QueueBased based = new QueueBased("Caf\u00e9 %s \ud83d\ude00", calendar);
            list.setCapacity(2);
            list.setQueueBased(based);
            assertEquals(List.of(true, true, false),
                         List.of(list.insert(a), list.insert(b), list.insert(c)));
            list.putBack(c);
            b.setQueueingPriority(3);
            assertTrue(list.updatePriority(b));
            assertEquals(List.of(b, c, a), contents(list));
            calendar.advanceTo(2.5);
            list.withdraw(c);
            list.removeFirst();
            list.recordZeroWait();
            assertEquals(1, based.getWithdrawn());
            assertEquals(based.getName() + " FIFO 0.0000 2 2 3 1 3.0000 1 2.5000 1.2500 1",
                         based.report().lines().toList().get(1).replaceAll(" +", " "));
        }
        list.setQueueBased(null);
        list.setTime(4.0);
        assertEquals(4, list.waited(a));
    }

    @Test
    void wakesTheFirstEntity() {
        List<Entity> woken = new ArrayList<>();
        PropertyChangeSupport resource = new PropertyChangeSupport(this);
        resource.addPropertyChangeListener(list);
        list.setWakeUp(woken::add);
        resource.firePropertyChange("avail", 0, 1);
        List.of(a, b).forEach(list::insert);
        resource.firePropertyChange("other", 0, 1);
        resource.firePropertyChange("avail", 1, 2);
        assertEquals(List.of(a), woken);
    }

    @Test
    void aSeedGivesTheOrderThatItGivesInC() {
        try (QueueListRandom<Entity> random = new QueueListRandom<>()) {
            random.setSeed(42);
            for (char letter = 'a'; letter <= 'j'; letter++) {
                Entity entity = new Entity();
                entity.setQueueingPriority(letter);
                random.insert(entity);
            }
            StringBuilder order = new StringBuilder();
            for (Entity entity : random) order.append((char)random.priority(entity));
            assertEquals("egcidbjahf", order.toString());
        }
    }
}
