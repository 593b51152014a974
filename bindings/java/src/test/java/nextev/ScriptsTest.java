package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.io.*;
import java.util.*;
import nextev.study.*;
import org.junit.jupiter.api.Test;

/**
 * Seeded scripts against plain lists, with boxed entities, hooks that throw, and saving on the
 * way.
 */
class ScriptsTest {
    private static final class Item {
        final Integer boxed;
        long token, time, order, period;
        int priority, units;
        boolean holds;

        Item(Integer boxed) {
            this.boxed = boxed;
        }
    }

    private interface Saver {
        void to(OutputStream out) throws IOException;
    }

    private static InputStream saved(Saver saver) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        saver.to(out);
        return new ByteArrayInputStream(out.toByteArray());
    }

    private final List<Item> model = new ArrayList<>();
    private Random random;
    private long order;

    /** A new object each time, of which many are equal. */
    private Integer box() {
        return 1000 + random.nextInt(12);
    }

    private Item first(java.util.function.Predicate<Item> matches) {
        return model.stream().filter(matches).findFirst().orElse(null);
    }

    private List<Item> sorted(Comparator<Item> by) {
        return model.stream()
                .sorted(by.thenComparing(it -> - it.priority).thenComparing(it -> it.order))
                .toList();
    }

    private static List<Integer> values(List<Item> items) {
        return items.stream().map(it -> it.boxed).toList();
    }

    private Item add() {
        Item it = new Item(box());
        it.priority = random.nextInt(3);
        it.order = ++order;
        model.add(it);
        return it;
    }

    @Test
    void aLineFindsTheSameEntityOrElseTheEarliestEqual() throws IOException {
        for (int seed = 0; seed < 40; seed++, model.clear()) {
            random = new Random(seed);
            try (WaitingLine<Integer> line = new WaitingLine<>(Clock.TICKS, Discipline.FIFO)) {
                for (int step = 0; step < 400; step++) {
                    Integer key = model.isEmpty() || random.nextBoolean()
                                          ? box()
                                          : model.get(random.nextInt(model.size())).boxed;
                    Item same = first(it -> it.boxed == key),
                         found = same != null ? same : first(it -> it.boxed.equals(key));
                    List<Item> inLine = sorted((a, b) -> 0);
                    assertEquals(found == null ? -1 : inLine.indexOf(found), line.indexOf(key));
                    int choice = random.nextInt(6);
                    if (choice == 0) assertEquals(model.remove(found), line.withdraw(key));
                    if (choice == 1) assertEquals(model.remove(found), line.remove(key));
                    if (choice == 2) assertEquals(found != null, line.setPriority(key, 1));
                    if (choice == 2 && found != null) {
                        found.priority = 1;
                        found.order = ++order;
                    }
                    if (choice > 2) line.insert(add().boxed, model.get(model.size() - 1).priority);
                    Iterator<Integer> walk = line.iterator();
                    for (Item it : sorted((a, b) -> 0)) assertSame(it.boxed, walk.next());
                }
                try (WaitingLine<Integer> copy = new WaitingLine<>(Clock.TICKS, Discipline.LIFO)) {
                    copy.load(saved(line::save), Integer.class);
                    assertEquals(List.of(line.entities(), line.stats(), Discipline.FIFO),
                                 List.of(copy.entities(), copy.stats(), copy.discipline()));
                }
            }
        }
    }

    @Test
    void aResourceServesEvictsAndReleasesAsAListWould() {
        for (int seed = 0; seed < 40; seed++, model.clear()) {
            random = new Random(seed);
            try (Calendar calendar = new Calendar();
                 Resource<Integer> desk = new Resource<>(calendar, 5, Discipline.FIFO)) {
                for (int step = 0; step < 400; step++) useResource(desk);
            }
        }
    }

    private void useResource(Resource<Integer> desk) {
        Integer key = box();
        Item holder = first(it -> it.holds && it.boxed.equals(key)),
             waiter = first(it -> !it.holds && it.boxed.equals(key));
        int choice = random.nextInt(7);
        if (choice <= 1) assertEquals(model.remove(holder), desk.release(key) >= 0);
        if (choice == 2) assertEquals(model.remove(waiter), desk.withdraw(key));
        if (choice == 3) assertEquals(model.remove(holder), desk.evict(key, false));
        if (choice == 4) assertEquals(holder != null, desk.evict(key, true));
        if (choice == 4 && holder != null) {
            holder.holds = false;
            holder.order = -++order;
        }
        Item granted = null;
        if (choice > 4) {
            Item it = add();
            it.units = 1 + random.nextInt(3);
            if (desk.requestUnits(it.boxed, it.units, it.priority) == Resource.Admission.GRANTED)
                granted = it;
            assertNull(desk.serveNext(), "a request leaves nobody first in line who fits");
        }
        for (Item next : sorted((a, b) -> 0)) {
            if (next.holds) continue;
            if (next.units + model.stream().mapToInt(it -> it.holds ? it.units : 0).sum() > 5)
                break;
            assertSame(next.boxed, next == granted ? granted.boxed : desk.serveNext().entity());
            next.holds = true;
            next.order = ++order;
        }
        assertNull(desk.serveNext());
        assertEquals(model.stream().filter(it -> !it.holds).count(), desk.waiting());
        Item weakest =
                sorted((a, b) -> 0).stream().filter(it -> it.holds).reduce(null, (a, b) -> b);
        assertEquals(weakest == null ? null
                                     : new Resource.Victim<>(weakest.boxed, weakest.priority),
                     desk.nextVictim());
    }

    @Test
    void aCalendarOfValuesSurvivesItsHookAndItsLoads() throws IOException {
        for (int seed = 0; seed < 30; seed++, model.clear()) {
            random = new Random(seed);
            try (ValueCalendar<Integer> calendar = new ValueCalendar<>()) {
                boolean[] fails = {false};
                calendar.setTrace((action, event) -> {
                    assertThrows(IllegalStateException.class, calendar::close);
                    if (fails[0] && action != Calendar.Action.POST) throw new ArithmeticException();
                });
                for (int step = 0; step < 600; step++) {
                    fails[0] = false;
                    try {
                        useCalendar(calendar, fails);
                    } catch (ArithmeticException expected) {
                        assertTrue(fails[0]);
                    }
                    assertEquals(values(sorted(Comparator.comparing(it -> it.time))),
                                 calendar.events(1000)
                                         .stream()
                                         .map(ValueCalendar.Entry::value)
                                         .toList());
                }
            }
        }
    }

    /** The model changes first, since what a hook was told of stands. */
    private void useCalendar(ValueCalendar<Integer> calendar, boolean[] fails) throws IOException {
        Integer key = box();
        List<Item> inOrder = sorted(Comparator.comparing(it -> it.time));
        Item found = inOrder.stream().filter(it -> it.boxed.equals(key)).findFirst().orElse(null);
        assertEquals(found == null ? null : calendar.get(found.token), calendar.find(key));
        int choice = found == null ? 9 : random.nextInt(10),
            equal = Collections.frequency(values(model), key);
        fails[0] = choice < 3 && random.nextInt(4) == 0;
        if (choice == 0) {
            Item next = inOrder.get(0);
            next.time += next.period;
            next.order = ++order;
            if (next.period == 0) model.remove(next);
            assertEquals(next.boxed, calendar.pop());
        } else if (choice == 1) {
            model.remove(found);
            assertEquals(key, calendar.cancel(found.token));
        } else if (choice == 2) {
            found.order = ++order;
            calendar.reschedule(found.token, found.time = calendar.now() + random.nextInt(9));
        } else if (choice == 3 && random.nextInt(9) == 0) {
            model.removeIf(it -> it.boxed.equals(key));
            assertEquals(equal, calendar.cancelData(key));
        } else if (choice == 4) {
            InputStream bytes = saved(calendar::save);
            calendar.reset();
            calendar.load(bytes, Integer.class);
        } else {
            Item it = add();
            it.time = calendar.now() + random.nextInt(9);
            it.period = choice == 5 ? 3 : 0;
            it.token = it.period > 0 ? calendar.postEvery(it.time, it.period, it.priority, it.boxed)
                                     : calendar.post(it.time, it.priority, it.boxed);
        }
    }
}
