package nextev.ssj;

import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;
import umontreal.ssj.simevents.Event;
import umontreal.ssj.simevents.Simulator;
import umontreal.ssj.simevents.eventlist.*;

class NextevEventListTest {
    /** Machines that schedule, move and cancel one another in every way that SSJ has. */
    private static List<String> simulate(Simulator simulator, long seed, boolean ties) {
        Random random = new Random(seed);
        List<String> log = new ArrayList<>();
        List<Event> machines = new ArrayList<>();
        class Machine extends Event {
            Machine() {
                super(simulator);
            }

            double delay() {
                return ties ? random.nextInt(6) : random.nextDouble();
            }

            @Override
            public void actions() {
                log.add(machines.indexOf(this) + "@" + simulator.time());
                if (log.size() >= 5000) simulator.stop();
                Event other = machines.get(random.nextInt(machines.size()));
                int choice = other == this ? 9 : random.nextInt(10);
                if (choice == 0) scheduleBefore(other);
                if (choice == 1) scheduleAfter(other);
                if (choice == 2) scheduleNext();
                if (choice > 2) {
                    setPriority(random.nextInt(3) * 0.5);
                    schedule(delay());
                }
                if (random.nextInt(4) == 0) other.reschedule(delay());
                if (random.nextInt(8) == 0) {
                    log.add("cancelled " + other.cancel() + other.cancel());
                    other.schedule(delay());
                }
            }
        }
        simulator.init();
        for (int i = 0; i < 200; i++) machines.add(new Machine());
        for (Event machine : machines) machine.schedule(random.nextInt(5));
        simulator.start();
        for (Event left : simulator.getEventList()) log.add("left " + machines.indexOf(left));
        return log;
    }

    @Test
    void givesTheResultsOfTheDefaultList() {
        try (NextevEventList list = new NextevEventList()) {
            Simulator ours = new Simulator(list);
            for (long seed = 0; seed < 10; seed++) {
                boolean ties = seed % 2 == 0;
                assertEquals(simulate(new Simulator(new SplayTree()), seed, ties),
                             simulate(ours, seed, ties));
            }
        }
    }

    private static class Idle extends Event {
        Idle(Simulator simulator) {
            super(simulator);
        }

        @Override
        public void actions() {}
    }

    /** Does one thing to a simulator, and says what came of it and what the list then holds. */
    private static String act(Simulator simulator, List<Event> events, long seed,
                              boolean anyPriority) {
        Random random = new Random(seed);
        EventList list = simulator.getEventList();
        Event it = events.get(random.nextInt(events.size())),
              other = events.get(random.nextInt(events.size()));
        Object result = null;
        int choice = random.nextInt(9);
        // SSJ's own lists cannot find an event while they are out of order.
        if (anyPriority && (choice == 1 || choice == 2)) choice = 0;
        if (choice < 6 && !anyPriority && it.time() >= 0) result = it.cancel();
        if (choice < 6 && it.time() < 0) {
            it.setPriority(random.nextInt(4) - (anyPriority ? 2 : 0));
            if (choice == 0) it.scheduleNext();
            if (choice == 1 && other.time() >= 0) it.scheduleBefore(other);
            if (choice == 2 && other.time() >= 0) it.scheduleAfter(other);
            if (choice == 3 || choice == 4) it.schedule(random.nextInt(3) * 0.1);
            if (choice == 5) it.schedule(random.nextInt(3) == 0 ? Double.POSITIVE_INFINITY : 0);
        }
        if (choice == 6) result = list.getFirstOfClass(it.getClass());
        if (choice > 6 && !list.isEmpty() && list.getFirst().time() < Double.POSITIVE_INFINITY)
            simulator.start();
        return result + " " + simulator.time() + list.toString().replaceFirst(" \\w+:", "");
    }

    private static List<Event> cast(Simulator simulator) {
        class Named extends Idle {
            final int name;

            Named(int name) {
                super(simulator);
                this.name = name;
            }

            @Override
            public void actions() {
                simulator.stop();
            }

            @Override
            public String toString() {
                return "event " + name;
            }
        }
        List<Event> events = new ArrayList<>();
        for (int name = 0; name < 30; name++)
            events.add(name % 7 == 0 ? new Named(name) {} : new Named(name));
        return events;
    }

    /**
     * After scheduleNext has passed a negative priority, the list is out of order. Where the splay
     * tree then puts a new event depends on its shape, so the peer for that is the linked list.
     */
    @Test
    void randomScriptsLeaveWhatSsjsOwnListsLeave() {
        for (int seed = 0; seed < 60; seed++) {
            boolean anyPriority = seed % 2 == 0;
            try (NextevEventList list = new NextevEventList()) {
                Simulator ours = new Simulator(list),
                          theirs =
                                  new Simulator(anyPriority ? new DoublyLinked() : new SplayTree());
                List<Event> ourEvents = cast(ours), theirEvents = cast(theirs);
                for (long step : new Random(seed).longs(400).toArray())
                    assertEquals(act(theirs, theirEvents, step, anyPriority),
                                 act(ours, ourEvents, step, anyPriority));
            }
        }
    }

    @Test
    void scheduleNextPassesAnyPriorityAndInfinityParks() {
        for (EventList list : List.of(new SplayTree(), new NextevEventList())) {
            Simulator simulator = new Simulator(list);
            Event u = new Idle(simulator), n = new Idle(simulator), m = new Idle(simulator),
                  parked = new Idle(simulator);
            parked.schedule(Double.POSITIVE_INFINITY);
            u.setPriority(-1);
            u.schedule(0);
            n.scheduleNext();
            m.scheduleNext();
            for (Event next : List.of(m, n, u, parked)) assertSame(next, list.removeFirst());
        }
    }

    @Test
    void answersDirectCalls() {
        try (NextevEventList list = new NextevEventList()) {
            Simulator simulator = new Simulator(list);
            Event urgent = new Idle(simulator), next = new Idle(simulator),
                  late = new Idle(simulator) {}, last = new Idle(simulator);
            urgent.setPriority(-1);
            urgent.schedule(0);
            next.scheduleNext();
            late.schedule(5);
            last.schedule(6);
            assertSame(next, list.getFirstOfClass(Idle.class));
            assertSame(late, list.getFirstOfClass(late.getClass().getName()));
            assertThrows(IllegalArgumentException.class,
                         () -> list.addAfter(new Idle(simulator), new Idle(simulator)));
            assertEquals(List.of(next, urgent, late),
                         List.of(list.removeFirst(), list.removeFirst(), list.removeFirst()));

            Event earlier = new Idle(simulator);
            earlier.schedule(1);
            assertEquals(List.of(earlier, last), List.of(list.removeFirst(), list.removeFirst()));
            assertNull(list.removeFirst());
        }
    }
}
