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
