package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.lang.ref.WeakReference;
import java.util.*;
import nextev.host.EventList;
import org.junit.jupiter.api.Test;

class HostEventListTest {
    /** All are equal, so only identity tells them apart. */
    private static final class Note {
        final int name;
        double time;
        long priority;
        int field;

        Note(int name) {
            this.name = name;
            field = name % 2 == 0 ? name : -name;
        }

        boolean sortsAfter(Note other) {
            return time > other.time || (time == other.time && priority < other.priority);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Note;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    private static EventList<Note> newList(Clock clock, boolean usesField) {
        if (!usesField) return new EventList<>(clock);
        return new EventList<>(clock, note -> note.field, (note, number) -> note.field = number);
    }

    private static List<Integer> names(List<Note> notes) {
        return notes.stream().map(note -> note.name).toList();
    }

    /** One seeded script, on the list and on an ArrayList. */
    private static final class Script {
        static final double[] REAL_TIMES = {Double.NEGATIVE_INFINITY,
                                            -Double.MAX_VALUE,
                                            -1.5,
                                            -Double.MIN_VALUE,
                                            -0.0,
                                            0,
                                            Double.MIN_VALUE,
                                            0.3,
                                            0.1 + 0.2,
                                            Double.POSITIVE_INFINITY};
        static final long[] PRIORITIES = {0, 0, 0, 1, -1, Long.MAX_VALUE, Long.MIN_VALUE};

        final Random random;
        final boolean isReal;
        final EventList<Note> list;
        final List<Note> naive = new ArrayList<>();
        final List<Note> notes = new ArrayList<>();
        final int spread;
        /** One step in this many walks, so that some scripts let the sorted heads lapse. */
        final int walksEvery;
        final Set<String> seen;

        Script(int seed, Set<String> seen) {
            this.seen = seen;
            random = new Random(seed);
            isReal = seed % 2 == 0;
            list = newList(isReal ? Clock.F64 : Clock.TICKS, seed / 2 % 2 == 0);
            spread = List.of(1, 4, 1000).get(random.nextInt(3));
            walksEvery = List.of(1, 10, 200).get(random.nextInt(3));
            int count = List.of(3, 20, 200).get(random.nextInt(3));
            for (int name = 0; name < count; name++) notes.add(new Note(name));
        }

        Note any() {
            return notes.get(random.nextInt(notes.size()));
        }

        int indexOf(Note note) {
            for (int i = 0; i < naive.size(); i++)
                if (naive.get(i) == note) return i;
            return -1;
        }

        Note at(int index) {
            return index < 0 || index >= naive.size() ? null : naive.get(index);
        }

        void step() {
            int choice = random.nextInt(100);
            Note note = any();
            if (choice < 45)
                add(note, choice < 10);
            else if (choice < 65)
                addBeside(note, any(), choice < 55);
            else if (choice < 75)
                remove(note);
            else if (choice < 99)
                assertSame(naive.isEmpty() ? null : naive.remove(0), list.removeFirst());
            else if (random.nextInt(5) == 0)
                clear();
            look(any());
            if (random.nextInt(walksEvery) == 0) walk();
        }

        void add(Note note, boolean isFirst) {
            boolean isExtreme = isReal && random.nextInt(4) == 0;
            double time = isExtreme ? REAL_TIMES[random.nextInt(REAL_TIMES.length)]
                                    : random.nextInt(spread) - 1;
            long priority = PRIORITIES[random.nextInt(PRIORITIES.length)];
            Runnable call = () -> {
                if (isExtreme && isFirst) list.addFirst(time, priority, note);
                if (isExtreme && !isFirst) list.add(time, priority, note);
                if (!isExtreme && isFirst) list.addFirst((long)time, priority, note);
                if (!isExtreme && !isFirst) list.add((long)time, priority, note);
            };
            if (indexOf(note) >= 0) {
                assertThrows(IllegalArgumentException.class, call::run);
                return;
            }
            call.run();
            note.time = time;
            note.priority = priority;
            int place = isFirst ? 0 : naive.size();
            while (place > 0 && naive.get(place - 1).sortsAfter(note)) place--;
            naive.add(place, note);
            if (isFirst && naive.size() > 1 && note.sortsAfter(naive.get(1)))
                seen.add("first out of order");
            for (int i = place + 1; !isFirst && i + 1 < naive.size(); i++)
                if (naive.get(i).sortsAfter(naive.get(i + 1))) seen.add("added among those");
        }

        void addBeside(Note note, Note other, boolean isBefore) {
            Runnable call = isBefore ? ()
                    -> list.addBefore(note, other)
                    : () -> list.addAfter(note, other);
            if (indexOf(note) >= 0 || indexOf(other) < 0) {
                assertThrows(IllegalArgumentException.class, call::run);
                return;
            }
            call.run();
            note.time = other.time;
            note.priority = other.priority;
            naive.add(indexOf(other) + (isBefore ? 0 : 1), note);
            seen.add(isBefore ? "before" : "after");
        }

        void remove(Note note) {
            int index = indexOf(note);
            assertEquals(index >= 0, list.remove(note));
            if (index >= 0) naive.remove(index);
        }

        void clear() {
            list.clear();
            naive.clear();
            seen.add("cleared");
        }

        void look(Note note) {
            assertEquals(naive.size(), list.size());
            assertEquals(naive.isEmpty(), list.isEmpty());
            assertEquals(indexOf(note) >= 0, list.contains(note));
            assertSame(at(0), list.first());
            assertSame(naive.stream().filter(it -> it.name >= note.name).findFirst().orElse(null),
                       list.findIf(it -> it.name >= note.name));
        }

        void walk() {
            assertEquals(names(naive), names(list.events()));
            assertSame(at(naive.size() - 1), list.last());
            for (Note note : notes) {
                int index = indexOf(note);
                assertSame(index < 0 ? null : at(index + 1), list.next(note));
                assertSame(at(index - 1), list.previous(note));
            }
        }
    }

    @Test
    void seededScriptsLeaveWhatANaiveListLeaves() {
        Set<String> seen = new HashSet<>();
        for (int seed = 0; seed < 40; seed++) {
            Script script = new Script(seed, seen);
            for (int step = 0; step < 700; step++) script.step();
            script.walk();
            script.list.close();
        }
        assertEquals(
                Set.of("first out of order", "added among those", "before", "after", "cleared"),
                seen);
    }

    @Test
    void aLongChainAndALongWalkThatChangesTheList() {
        int count = 20_000;
        try (EventList<Note> list = newList(Clock.TICKS, true)) {
            Note last = new Note(0);
            list.add(0, 0, last);
            for (int name = 1; name < count; name++) list.addBefore(new Note(name), last);
            for (int name = 1; name < count; name++) list.add(name, 0, new Note(count + name));

            int steps = 0;
            for (Note note = list.first(); note != null; note = list.next(note)) {
                if (note.name > count) list.add(note.name - count - 1, 0, new Note(-1));
                steps++;
            }
            assertEquals(2 * count - 1, steps);
            assertEquals(3 * count - 2, list.size());
            for (int name = 1; name < count; name++) assertEquals(name, list.removeFirst().name);
            assertSame(last, list.removeFirst());
        }
    }

    @Test
    void theFurthestTicksKeepTheirOrder() {
        try (EventList<String> list = new EventList<>(Clock.TICKS)) {
            list.add(Long.MAX_VALUE, 0, "last");
            list.add(Long.MAX_VALUE - 1, 0, "late");
            assertEquals("late", list.removeFirst());
            list.add(Long.MIN_VALUE + 1, 0, "first");
            assertEquals(List.of("first", "last"), List.of(list.removeFirst(), list.removeFirst()));
        }
    }

    @Test
    void badInputChangesNothing() {
        try (EventList<String> ticks = new EventList<>(Clock.TICKS);
             EventList<String> real = new EventList<>(Clock.F64)) {
            ticks.add(1, 0, "a");
            real.add(1, 0, "a");
            Class<IllegalArgumentException> refused = IllegalArgumentException.class;
            assertThrows(refused, () -> ticks.add(1.0, 0, "b"));
            assertThrows(refused, () -> ticks.addFirst(Double.POSITIVE_INFINITY, 0, "b"));
            assertThrows(refused, () -> ticks.add(Long.MIN_VALUE, 0, "b"));
            assertThrows(refused, () -> real.add(Double.NaN, 0, "b"));
            assertThrows(refused, () -> real.add((1L << 53) + 1, 0, "b"));
            assertThrows(refused, () -> real.addAfter("b", null));
            assertThrows(NullPointerException.class, () -> real.add(1, 0, null));
            assertThrows(NullPointerException.class, () -> real.addBefore(null, "a"));
            assertFalse(real.remove(null));
            assertEquals(List.of("a"), ticks.events());
            assertEquals(List.of("a"), real.events());
        }
    }

    @Test
    void aFieldThatCannotBeSetAddsNothing() {
        try (EventList<Note> list = new EventList<>(Clock.TICKS, note -> note.field, (note, n) -> {
                 if (note.name == 1) throw new OutOfMemoryError();
                 note.field = n;
             })) {
            Note there = new Note(0);
            list.add(5, 0, there);
            assertThrows(OutOfMemoryError.class, () -> list.add(1, 0, new Note(1)));
            assertThrows(OutOfMemoryError.class, () -> list.addFirst(9, 0, new Note(1)));
            assertThrows(OutOfMemoryError.class, () -> list.addBefore(new Note(1), there));
            assertEquals(1, list.size());
            assertSame(there, list.removeFirst());
            assertNull(list.removeFirst());
        }
    }

    @Test
    void anEventThatHasLeftCanBeCollected() {
        try (EventList<Object> list = new EventList<>(Clock.TICKS)) {
            list.add(1, 0, new Object());
            list.addAfter(new Object(), list.last());
            List<WeakReference<Object>> gone = List.of(new WeakReference<>(list.removeFirst()),
                                                       new WeakReference<>(list.removeFirst()));
            System.gc();
            for (WeakReference<Object> it : gone) assertNull(it.get());
        }
    }

    @Test
    void aClosedListRefusesAllButClose() {
        EventList<String> list = new EventList<>(Clock.TICKS);
        list.add(1, 0, "a");
        list.addFirst(2, 0, "b");
        list.close();
        list.close();
        List<Runnable> calls =
                List.of(list::size, list::first, list::last, list::removeFirst, list::events,
                        list::clear, () -> list.add(1, 0, "c"), () -> list.addFirst(1, 0, "c"));
        for (Runnable call : calls) assertThrows(IllegalStateException.class, call::run);
        assertThrows(IllegalStateException.class, () -> list.addAfter("c", "a"));
        assertThrows(IllegalStateException.class, () -> list.next("a"));
        assertThrows(IllegalStateException.class, () -> list.findIf(it -> true));
    }
}
