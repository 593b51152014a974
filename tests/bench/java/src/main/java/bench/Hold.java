package bench;

import java.util.PriorityQueue;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import nextev.Calendar;
import nextev.CalendarCallback;
import nextev.ValueCalendar;
import nextev.ssj.NextevEventList;
import org.openjdk.jmh.annotations.*;
import umontreal.ssj.simevents.Event;
import umontreal.ssj.simevents.Simulator;
import umontreal.ssj.simevents.eventlist.EventList;
import umontreal.ssj.simevents.eventlist.SplayTree;

/** The hold model: each pending event is an object of its own, which posts itself again. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 1, time = 1)
@Fork(value = 1,
      jvmArgs = {"-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch", "--enable-native-access=ALL-UNNAMED"})
public class Hold {
    private static final int BATCH = 1000;
    static final String[] CONTENDERS = {"Calendar", "ValueCalendar", "PriorityQueue",
                                        "TreeSet",  "SSJ on nextev", "SSJ on SplayTree"};

    private record Entry(long time, int priority, long sequence, CalendarCallback process)
            implements Comparable<Entry> {
        @Override
        public int compareTo(Entry other) {
            if (time != other.time) return Long.compare(time, other.time);
            if (priority != other.priority) return Integer.compare(other.priority, priority);
            return Long.compare(sequence, other.sequence);
        }
    }

    @Param("Calendar") public String contender;
    @Param("1000") public int pending;

    private final long[] delays = new Random(1)
                                          .doubles(1 << 20)
                                          .mapToLong(u -> (long)(-Math.log(1 - u) * (1 << 26)))
                                          .toArray();
    private int drawn;
    private long now;
    private long sequence;
    private long digest;
    private Runnable step;

    private long delay(int id) {
        digest = digest * 31 + id;
        return delays[drawn++ & (delays.length - 1)];
    }

    @Setup
    public void fill() {
        PriorityQueue<Entry> heap = new PriorityQueue<>();
        TreeSet<Entry> tree = new TreeSet<>();
        if (contender.equals("Calendar"))
            fill(new Calendar());
        else if (contender.equals("ValueCalendar"))
            fill(new ValueCalendar<CalendarCallback>());
        else if (contender.equals("PriorityQueue"))
            fill(heap::add, heap::poll);
        else if (contender.equals("TreeSet"))
            fill(tree::add, tree::pollFirst);
        else
            fill(contender.equals("SSJ on nextev") ? new NextevEventList() : new SplayTree());
    }

    private void fill(Calendar calendar) {
        for (int i = 0; i < pending; i++) {
            int id = i;
            new CalendarCallback() {
                @Override
                public void execute() {
                    calendar.postEventIn(this, null, delay(id));
                }
            }.execute();
        }
        step = calendar::processNextEvent;
    }

    private void fill(ValueCalendar<CalendarCallback> calendar) {
        for (int i = 0; i < pending; i++) {
            int id = i;
            new CalendarCallback() {
                @Override
                public void execute() {
                    calendar.postIn(delay(id), this);
                }
            }.execute();
        }
        step = () -> calendar.pop().execute();
    }

    private void fill(Consumer<Entry> add, Supplier<Entry> poll) {
        for (int i = 0; i < pending; i++) {
            int id = i;
            new CalendarCallback() {
                @Override
                public void execute() {
                    add.accept(new Entry(now + delay(id), 0, sequence++, this));
                }
            }.execute();
        }
        step = () -> {
            Entry next = poll.get();
            now = next.time;
            next.process.execute();
        };
    }

    private void fill(EventList list) {
        final class Stepper extends Simulator {
            Stepper() {
                super(list);
            }

            void step() {
                removeFirstEvent().actions();
            }
        }
        Stepper simulator = new Stepper();
        simulator.init();
        for (int i = 0; i < pending; i++) {
            int id = i;
            new Event(simulator) {
                @Override
                public void actions() {
                    schedule(delay(id));
                }
            }.actions();
        }
        step = simulator::step;
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public long hold() {
        for (int i = 0; i < BATCH; i++) step.run();
        return digest;
    }

    static void checkOrder() {
        Long first = null;
        for (String contender : CONTENDERS) {
            Hold model = new Hold();
            model.contender = contender;
            model.pending = 300;
            model.fill();
            long digest = model.hold();
            if (first == null) first = digest;
            if (digest != first)
                throw new AssertionError(contender + " ran events in another order");
        }
    }
}
