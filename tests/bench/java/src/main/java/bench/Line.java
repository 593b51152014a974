package bench;

import java.util.HashMap;
import java.util.LinkedList;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import nextev.Entity;
import nextev.QueueListFifo;
import org.openjdk.jmh.annotations.*;

/**
 * The first in line leaves and comes back. The map keeps the times of arrival, as DESMO-J's does.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 2, time = 1)
@Fork(value = 1, jvmArgs = {"-Xms2g", "-Xmx2g", "--enable-native-access=ALL-UNNAMED"})
public class Line {
    private static final int BATCH = 1000;
    static final String[] CONTENDERS = {"nextev", "LinkedList and HashMap"};

    private static final class Customer extends Entity {
        final int id;

        Customer(int id) {
            this.id = id;
        }
    }

    @Param("nextev") public String contender;
    @Param("10") public int pending;

    private Consumer<Customer> insert;
    private Supplier<Customer> remove;
    private long digest;
    private long now;

    @Setup
    public void fill() {
        if (contender.equals("nextev")) {
            QueueListFifo<Customer> list = new QueueListFifo<>();
            insert = list::insert;
            remove = list::removeFirst;
        } else {
            LinkedList<Customer> list = new LinkedList<>();
            Map<Customer, Long> since = new HashMap<>();
            insert = customer -> {
                if (since.putIfAbsent(customer, now++) == null) list.addLast(customer);
            };
            remove = () -> {
                since.remove(list.getFirst());
                return list.removeFirst();
            };
        }
        for (int id = 0; id < pending; id++) insert.accept(new Customer(id));
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public long cycle() {
        for (int i = 0; i < BATCH; i++) {
            Customer first = remove.get();
            digest = digest * 31 + first.id;
            insert.accept(first);
        }
        return digest;
    }

    static void checkOrder() {
        long[] digests = new long[CONTENDERS.length];
        for (int i = 0; i < digests.length; i++) {
            Line model = new Line();
            model.contender = CONTENDERS[i];
            model.pending = 10;
            model.fill();
            digests[i] = model.cycle();
        }
        if (digests[0] != digests[1]) throw new AssertionError("the lines disagree");
    }
}
