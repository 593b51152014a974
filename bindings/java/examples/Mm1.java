import java.util.Locale;
import nextev.Calendar;
import nextev.Clock;
import nextev.Entity;
import nextev.QueueBased;
import nextev.QueueListFifo;

/** The M/M/1 queue of Law's "Simulation Modeling and Analysis", chapter 1. */
public final class Mm1 {
    private final Calendar calendar = new Calendar(Clock.F64);
    private final QueueListFifo<Entity> line = new QueueListFifo<>();
    private final double meanInterarrival;
    private long seed = 1973272912;
    private int started;
    private boolean busy;
    private double busySince;
    private double busyTime;

    private Mm1(double meanInterarrival) {
        this.meanInterarrival = meanInterarrival;
    }

    /** Law's generator, so that the figures are the book's. */
    private double exponential(double mean) {
        seed = seed * 630360016 % Integer.MAX_VALUE;
        return -mean * Math.log((seed >> 7 | 1) / 16777216.0);
    }

    private void arrive() {
        calendar.postEventIn(this::arrive, null, exponential(meanInterarrival));
        if (busy) {
            line.insert(new Entity());
            return;
        }
        busy = true;
        busySince = calendar.nowDouble();
        line.recordZeroWait();
        startService();
    }

    private void startService() {
        calendar.postEventIn(this::depart, null, exponential(0.5));
        if (++started == 1000) calendar.stop();
    }

    private void depart() {
        if (line.removeFirst() != null) {
            startService();
            return;
        }
        busy = false;
        busyTime += calendar.nowDouble() - busySince;
    }

    private void simulate() {
        try (calendar; line) {
            QueueBased queue = new QueueBased("Line", calendar);
            line.setQueueBased(queue);
            calendar.postEventIn(this::arrive, null, exponential(meanInterarrival));
            calendar.run();

            double end = calendar.nowDouble();
            System.out.printf(Locale.ROOT, "%12.3f %10.3f %13.3f %11.3f %9.3f%n", meanInterarrival,
                              queue.averageWaitTime(), queue.averageLength(),
                              (busyTime + end - busySince) / end, end);
        }
    }

    public static void main(String[] arguments) {
        System.out.println("interarrival mean delay mean in queue utilisation  end time");
        new Mm1(1.0).simulate();
        new Mm1(0.505).simulate();
    }
}
