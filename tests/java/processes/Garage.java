// A day at a garage, and an experiment on it, as a user would write them. It needs `java -ea`.
import nextev.experiment.Experiment;
import nextev.experiment.RandomStream;
import nextev.experiment.Replication;
import nextev.experiment.Results;
import nextev.process.Condition;
import nextev.process.Container;
import nextev.process.Guard;
import nextev.process.Request;
import nextev.process.Servers;
import nextev.process.SimProcess;
import nextev.process.Simulation;
import nextev.process.Store;
import nextev.process.UseResult;
import nextev.process.Wake;

public class Garage {
    static void oneDay() {
        try (Simulation sim = new Simulation()) {
            Servers mechanic = new Servers(sim, 1);
            Container oil = new Container(sim, /* capacity */ 10, /* at first */ 2);
            Store<String> parts = new Store<>(sim);
            Condition delivery = new Condition(sim);
            delivery.watch(parts);

            SimProcess van = sim.spawn(() -> {
                UseResult visit = mechanic.use(4);
                assert visit.isDone() && visit.waited() == 2 && sim.now() == 6;
            });
            sim.spawn(() -> {
                sim.hold(1);
                // A Request is immutable. Its methods are priority, units, patience and preempt.
                try (Guard guard = mechanic.acquire(new Request().priority(1).preempt())) {
                    assert guard.isHeld() && guard.why() == Wake.DONE;
                    sim.hold(2);
                }
            });
            sim.spawn(() -> {
                Wake why = oil.get(5, /* patience */ 3);
                assert why == Wake.TIMED_OUT;
                // Object has wait and notifyAll, so a condition has await, awaitUntil, signal and
                // signalAll.
                delivery.awaitUntil(() -> parts.size() > 0);
                String part = parts.get().item(); // null unless why() is DONE
                assert part.equals("belt") && sim.now() == 6;
            });
            sim.spawn(() -> {
                van.join();
                parts.put("belt");
            });
            SimProcess sleeper = sim.spawn(() -> {
                Wake why = sim.hold(1000);
                assert why == Wake.INTERRUPTED;
            });
            // Its calendar is for events, levels and lists. The runs, `step`, `stop` and `reset`
            // are the simulation's; on the calendar they do the same or throw, and never strand a
            // process.
            sim.calendar().postEvent(sleeper::interrupt, null, 5.0);
            sim.run();
            assert sim.now() == 6 && sim.processes() == 0 && sleeper.isDone();
            assert mechanic.serverStats().preempted() == 1 && sim.reportWaits().isEmpty();
        }
    }

    // A RandomStream is a java.util.random.RandomGenerator too.
    static void queue(int mechanics, Replication run) {
        RandomStream gaps = run.stream("gaps"), needs = run.stream("needs");
        try (Simulation sim = new Simulation()) {
            Servers servers = new Servers(sim, mechanics);
            sim.spawn(() -> {
                while (true) {
                    sim.hold(gaps.exponential(1.25));
                    double need = needs.exponential(2);
                    sim.spawn(() -> servers.use(need));
                }
            });
            sim.runUntil(500);
            run.record("mean wait", servers.lineStats().meanWait());
        }
    }

    public static void main(String[] arguments) {
        oneDay();
        // An Experiment is immutable. Its methods are count, first, seed, threads and goOn.
        Experiment experiment = new Experiment().count(20).seed(7);
        Results saving =
                experiment.run(run -> queue(2, run)).minus(experiment.run(run -> queue(3, run)));
        assert saving.size() == 20 && saving.mean("mean wait") > saving.halfWidth("mean wait");
        System.out.print(saving.report("What a third mechanic saves"));
    }
}
