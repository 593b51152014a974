import java.util.Locale;
import nextev.Calendar;
import nextev.Clock;
import nextev.EventToken;
import nextev.experiment.Experiment;
import nextev.experiment.RandomStream;
import nextev.experiment.Replication;
import nextev.experiment.Results;
import nextev.study.Discipline;
import nextev.study.QueueStats;
import nextev.study.Resource;
import nextev.study.ResourceStats;
import nextev.study.Tally;

/** The study of call_centre.c, with the same output. */
public final class CallCentre {
    private static final int AGENTS = 5;
    private static final int LINES = 8;
    private static final int REPLICATIONS = 10;
    private static final int WARM_UP = 1000;
    private static final int END = 101000;
    private static final double MEAN_GAP = 1;
    private static final double MEAN_TALK = 4;
    private static final double MEAN_PATIENCE = 10;
    private static final double URGENT_SHARE = 0.2;
    private static final double TARGET = 0.5;

    private static final class Call {
        int priority;
        double talkLeft;
        double talkEnds;
        /** Its patience while it waits, and then the end of its talk. */
        EventToken timer;
    }

    private final Calendar calendar = new Calendar(Clock.F64);
    private final Resource<Call> agents = new Resource<>(calendar, AGENTS, Discipline.FIFO);
    private final boolean plain;
    /** Of ordinary and of urgent calls, in all replications. */
    private final Tally[] waits;
    private final RandomStream gaps;
    private final RandomStream urgency;
    private final RandomStream talks;
    private final RandomStream patience;
    private long offered;

    private CallCentre(boolean plain, Replication run, Tally[] waits) {
        this.plain = plain;
        this.waits = waits;
        gaps = run.stream("gaps");
        urgency = run.stream("urgency");
        talks = run.stream("talks");
        patience = run.stream("patience");
        if (!plain) agents.setLineLimit(LINES);
    }

    private void answer(Call call, double waited, boolean resumed) {
        if (!resumed && calendar.nowDouble() >= WARM_UP) waits[call.priority].add(waited);
        if (call.timer != null) call.timer.cancel();
        call.talkEnds = calendar.nowDouble() + call.talkLeft;
        call.timer = calendar.postEvent(() -> hangUp(call), null, call.talkEnds);
    }

    private void hangUp(Call call) {
        agents.release(call);
        for (Resource.Served<Call> next; (next = agents.serveNext()) != null;)
            answer(next.entity(), next.waited(), next.resumed());
    }

    private void ring() {
        calendar.postEventIn(this::ring, null, gaps.exponential(MEAN_GAP));
        offered++;
        Call call = new Call();
        call.priority = !plain && urgency.uniform(0, 1) < URGENT_SHARE ? 1 : 0;
        call.talkLeft = talks.exponential(MEAN_TALK);
        // Drawn even if it is not needed, so that each caller has the same in any scenario.
        double limit = patience.exponential(MEAN_PATIENCE);
        Call victim = agents.preempt(call, call.priority);
        if (victim != null) {
            victim.talkLeft = victim.talkEnds - calendar.nowDouble();
            victim.timer.cancel();
            answer(call, 0, false);
            return;
        }
        Resource.Admission admission = agents.request(call, call.priority);
        if (admission == Resource.Admission.GRANTED) answer(call, 0, false);
        if (admission == Resource.Admission.QUEUED && !plain)
            call.timer = calendar.postEventIn(() -> agents.withdraw(call), null, limit);
    }

    /** Returns the mean wait. */
    private double runAndReport() {
        calendar.postEvent(this::ring, null, 0);
        calendar.runUntil(WARM_UP);
        agents.resetStats();
        int atStart = agents.busy() + agents.waiting();
        offered = 0;
        calendar.runUntil(END);
        QueueStats line = agents.lineStats();
        ResourceStats use = agents.serverStats();
        System.out.printf(
                Locale.ROOT,
                "%scalls: %d at the start, %d offered; %d served, %d gave up, %d refused, %d at the end; %d preemptions%n%n",
                agents.report("Agents"), atStart, offered, use.released(), line.withdrawn(),
                line.refused(), agents.busy() + agents.waiting(), use.preempted());
        return line.meanWait();
    }

    public static void main(String[] arguments) {
        boolean plain = String.join(" ", arguments).equals("--plain");
        if (arguments.length > 0 && !plain)
            throw new IllegalArgumentException("usage: CallCentre [--plain]");
        Tally[] allWaits = {new Tally(), new Tally()};
        // The replications print, and share the tallies, so they must take turns.
        Experiment experiment = new Experiment().count(REPLICATIONS).threads(1);
        Results all = experiment.run(run -> {
            CallCentre centre = new CallCentre(plain, run, allWaits);
            run.record("mean wait", centre.runAndReport());
        });
        for (int priority = 0; priority < (plain ? 1 : 2); priority++) {
            Tally waits = allWaits[priority];
            System.out.printf(
                    Locale.ROOT,
                    "%s calls: 90th percentile of the wait %.2f, share answered within %.1f minutes %.3f%n",
                    priority > 0 ? "urgent" : "ordinary", waits.quantile(0.9), TARGET,
                    waits.shareAtMost(TARGET));
        }
        System.out.printf(Locale.ROOT, "mean wait: %.4f +- %.4f at 95%%%n", all.mean("mean wait"),
                          all.halfWidth("mean wait"));
    }
}
