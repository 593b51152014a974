import java.util.ArrayList;
import java.util.List;
import nextev.experiment.RandomStream;
import nextev.process.*;
import nextev.study.Discipline;
import nextev.study.QueueStats;

/** The models of twins.cpp, line for line. */
public final class Twins {
    private static final class Crash extends RuntimeException {
        private static final long serialVersionUID = 1L;
        final int who;

        Crash(int who) {
            this.who = who;
        }
    }

    /** What a C++ variable of a guard is. */
    private static final class Pocket implements AutoCloseable {
        Guard guard;

        boolean isHeld() {
            return guard != null && guard.isHeld();
        }

        Wake why() {
            return guard == null ? Wake.REFUSED : guard.why();
        }

        @Override
        public void close() {
            if (guard != null) guard.close();
            guard = null;
        }
    }

    private final StringBuilder story = new StringBuilder();
    private final RandomStream dice;
    private final Simulation sim = new Simulation();
    private final Container tank = new Container(sim, 2, 0.7);
    private final Store<Integer> shelf = new Store<>(sim, 2);
    private final Servers[] desks = {new Servers(sim, 2), new Servers(sim, 3, Discipline.LIFO),
                                     new Servers(sim, 2, Discipline.RANDOM)};
    private final Condition[] bells = {new Condition(sim), new Condition(sim)};
    private final List<SimProcess> people = new ArrayList<>();
    private Guard handedOver;
    private int flag;

    private Twins(int seed) {
        dice = new RandomStream(seed, 0, "twins");
        desks[2].setLineLimit(2);
        desks[2].setSeed(seed);
        bells[0].watch(desks[0]);
        bells[0].watch(tank);
        bells[0].watch(shelf);
        bells[1].watch(tank);
        sim.calendar().setFingerprint(true);
    }

    private String live() {
        for (int round = 0; round < 30; round++) {
            while (sim.processes() < 8) spawn();
            try {
                runAWhile();
            } catch (Crash crash) {
                say(-1, "crash of", crash.who);
            }
            say(-1, "blocked", sim.blocked());
            say(-1, "processes", sim.processes());
            meddle(-1);
            if (round % 10 == 9) printStatistics();
            if (round == 19) sim.resetTo(2.5);
        }
        sim.close();
        dice.close();
        return story.toString();
    }

    private int roll(int count) {
        return dice.below(count);
    }

    private double length() {
        return roll(6) * 0.5;
    }

    private double patience() {
        return roll(3) == 0 ? Double.POSITIVE_INFINITY : length();
    }

    private SimProcess anybody() {
        return people.get(people.size() - 1 - roll(Math.min(people.size(), 12)));
    }

    private Request anyOptions() {
        Request it =
                new Request().priority(roll(3)).units(roll(4) == 0 ? 2 : 1).patience(patience());
        return roll(3) == 0 ? it.preempt() : it;
    }

    private void say(int who, String what, double number) {
        say(who, what,
            Long.toHexString(Double.isNaN(number) ? 1 : Double.doubleToLongBits(number)));
    }

    private void say(int who, String what, boolean fact) {
        say(who, what, fact ? 1 : 0);
    }

    private void say(int who, String what, Object result) {
        story.append((long)(2 * sim.now()) + ": " + who + " " + what + " " + result + "\n");
    }

    private void spawn() {
        int name = people.size();
        people.add(sim.spawn(() -> person(name)));
    }

    private void runAWhile() {
        int choice = roll(5);
        if (choice == 0) say(-1, "step", sim.step());
        if (choice == 1) say(-1, "runAtMost", sim.runAtMost(roll(30)).ordinal());
        if (choice == 2) say(-1, "runBefore", sim.runBefore(sim.now() + length()).ordinal());
        if (choice == 3) say(-1, "runUntil", sim.runUntil(sim.now() + 4 * length()).ordinal());
        if (choice == 4) say(-1, "run", sim.run().ordinal());
    }

    private boolean holds(int test) {
        if (test == 0) return desks[0].idle() > 1;
        if (test == 1) return tank.value() > 1;
        return test == 2 ? shelf.size() == 2 : flag == 1;
    }

    private void person(int me) {
        try (Pocket first = new Pocket(); Pocket second = new Pocket()) {
            for (int steps = 2 + roll(20); steps > 0; steps--) {
                Pocket pocket = roll(2) == 0 ? first : second;
                int choice = roll(20);
                if (choice < 12)
                    await(me, choice, pocket);
                else if (choice == 12)
                    release(me, pocket);
                else if (choice == 13)
                    exchange(me, pocket);
                else if (choice == 14 && roll(10) == 0)
                    throw new Crash(me);
                else
                    meddle(me);
            }
        } finally {
            story.append(me + " leaves\n");
        }
    }

    private void await(int me, int choice, Pocket pocket) {
        // In C++ this very call is a co_await, at which a process that has cancelled itself ends.
        if (people.get(me).isDone()) sim.hold(0);
        if (choice == 0) {
            say(me, "hold", sim.hold(length()));
        } else if (choice <= 2) {
            Request options = anyOptions();
            double work = length();
            UseResult visit = desks[roll(3)].use(work, options);
            say(me, "use", visit.why());
            say(me, "waited", visit.waited());
            say(me, "left", visit.left());
        } else if (choice <= 4) {
            release(me, pocket);
            Request options = anyOptions();
            pocket.guard = desks[roll(3)].acquire(options);
            say(me, "acquire", pocket.why());
            if (!pocket.isHeld()) pocket.close();
        } else if (choice == 5) {
            say(me, "draw", tank.get(roll(12) * 0.1, patience()));
        } else if (choice == 6) {
            say(me, "fill", tank.put(roll(12) * 0.1, patience()));
        } else if (choice == 7) {
            Received<Integer> item = shelf.get(patience());
            say(me, "get", item.why());
            say(me, "item", item.isDone() ? item.item() : -1);
        } else if (choice == 8) {
            say(me, "put", shelf.put(me, patience()));
        } else if (choice == 9) {
            double limit = patience();
            say(me, "await", bells[roll(2)].await(limit));
        } else if (choice == 10) {
            int number = roll(4);
            double limit = patience();
            say(me, "awaitUntil", bells[roll(2)].awaitUntil(() -> holds(number), limit));
        } else {
            int other = roll(people.size());
            if (other != me) say(me, "join", people.get(other).join(patience()));
        }
    }

    private void release(int me, Pocket pocket) {
        say(me, pocket.isHeld() ? "releases" : "holds nothing", pocket.why());
        pocket.close();
    }

    private void exchange(int me, Pocket pocket) {
        Guard own = pocket.guard;
        pocket.guard = handedOver;
        handedOver = own;
        boolean hadServers = pocket.isHeld() || pocket.why() == Wake.PREEMPTED;
        if (!hadServers || roll(3) == 0) return;
        pocket.guard.takeOver();
        say(me, "takeOver", pocket.why());
    }

    private void meddle(int me) {
        int choice = roll(16);
        Servers desk = desks[roll(3)];
        Condition bell = bells[roll(2)];
        SimProcess other = anybody();
        int number = roll(4);
        if (choice == 0) say(me, "signal", bell.signal());
        if (choice == 1) say(me, "signalAll", bell.signalAll());
        if (choice == 2 || choice == 3) say(me, "interrupt", other.interrupt());
        if (choice == 4) say(me, "cancel", other.cancel());
        if (choice == 5 || choice == 6) spawn();
        if (choice == 7) desk.setServers(number + 1);
        if (choice == 8) desk.breakDown(number);
        if (choice == 9 || choice == 10) say(me, "setPriority", desk.setPriority(other, number));
        if (choice == 11) flag = number % 2;
        if (choice == 12) sim.calendar().postEventIn(() -> meddle(-2), null, length(), number - 1);
        if (choice == 13 && number == 0) sim.stop();
        if (choice == 14 && number == 0) sim.resetStats();
        if (choice == 14 && number == 1) tank.resetStats();
        if (choice == 15 && number == 0 && me == -1) sim.calendar().cancelAllEvents();
    }

    private void print(QueueStats it) {
        double[] figures = {it.length(),   it.maxLength(), it.observations(), it.zeroWaits(),
                            it.refused(),  it.withdrawn(), it.meanLength(),   it.stddevLength(),
                            it.meanWait(), it.maxWait()};
        for (double figure : figures) say(-1, "line", figure);
    }

    private void printStatistics() {
        for (Servers desk : desks) {
            print(desk.lineStats());
            say(-1, "utilisation", desk.serverStats().utilisation());
            story.append(desk.report("desk"));
        }
        for (Condition bell : bells) print(bell.stats());
        print(tank.getStats());
        print(tank.putStats());
        say(-1, "tank", tank.value());
        say(-1, "tank", tank.stats().mean());
        say(-1, "shelf", shelf.stats().mean());
        story.append(shelf.report("shelf"));
        // C++ cannot leave a guard open, so it has no such line.
        story.append(sim.reportWaits().replaceFirst("Guards .*\n", ""));
        story.append("fingerprint " + Long.toHexString(sim.calendar().fingerprint()) + "\n");
    }

    /** The models run on several threads at once, which must not change their stories. */
    public static void main(String[] arguments) {
        String[] stories = new String[Integer.parseInt(arguments[0])];
        new nextev.experiment.Experiment().count(stories.length).threads(4).run(run -> {
            int seed = (int)run.number();
            stories[seed] = "seed " + seed + "\n" + new Twins(seed).live();
        });
        System.out.print(String.join("", stories));
    }
}
