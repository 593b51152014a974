// Seeded models in which processes do everything to one another. Twins.java has the same, and
// `java.rs` checks that the two print the same lines. Both draw from one stream, so a difference in
// order changes all that follows.
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <nextev/process.hpp>
#include <nextev/random.hpp>

using nextev::wake;

struct Crash {
    int who;
};

class Town {
public:
    explicit Town(int seed) : dice(seed, 0, "twins") {
        desks.emplace_back(sim, 2);
        desks.emplace_back(sim, 3, nextev::discipline::lifo);
        desks.emplace_back(sim, 2, nextev::discipline::random);
        desks[2].set_line_limit(2);
        desks[2].set_seed(std::uint64_t(seed));
        bells.emplace_back(sim);
        bells.emplace_back(sim);
        bells[0].watch(desks[0]);
        bells[0].watch(tank);
        bells[0].watch(shelf);
        bells[1].watch(tank);
        sim.set_fingerprint(true);
    }

    void live() {
        for (int round = 0; round < 30; round++) {
            while (sim.processes() < 8) spawn();
            try {
                run_a_while();
            } catch (const Crash &crash) {
                say(-1, "crash of", crash.who);
            }
            say(-1, "blocked", double(sim.blocked()));
            say(-1, "processes", double(sim.processes()));
            meddle(-1);
            if (round % 10 == 9) print_statistics();
            if (round == 19) sim.reset_to(2.5);
        }
        sim.reset();
    }

private:
    nextev::random_stream dice;
    nextev::simulation<double> sim;
    std::vector<nextev::servers<double>> desks;
    std::vector<nextev::condition<double>> bells;
    nextev::container<double> tank{sim, 2, 0.7};
    nextev::store<int, double> shelf{sim, 2};
    std::vector<nextev::process> people;
    nextev::guard handed_over;
    int flag = 0;

    int roll(int count) { return int(dice.below(count)); }
    double length() { return roll(6) * 0.5; }
    double patience() { return roll(3) == 0 ? HUGE_VAL : length(); }
    nextev::process anybody() {
        const int count = int(people.size());
        return people[std::size_t(count - 1 - roll(std::min(count, 12)))];
    }
    nextev::acquire_options<double> any_options() {
        nextev::acquire_options<double> it;
        it.priority = roll(3);
        it.units = roll(4) == 0 ? 2 : 1;
        it.patience = patience();
        it.preempt = roll(3) == 0;
        return it;
    }

    static std::uint64_t bits(double number) {
        return number == number ? std::bit_cast<std::uint64_t>(number) : 1;
    }
    void say(int who, const char *what, double number) const {
        std::printf("%ld: %d %s %" PRIx64 "\n", long(2 * sim.now()), who, what, bits(number));
    }
    void say(int who, const char *what, wake why) const {
        const char *const names[] = {"DONE", "TIMED_OUT", "INTERRUPTED", "PREEMPTED", "REFUSED"};
        std::printf("%ld: %d %s %s\n", long(2 * sim.now()), who, what, names[int(why)]);
    }

    void spawn() { people.push_back(sim.spawn(person(int(people.size())))); }

    void run_a_while() {
        const int choice = roll(5);
        if (choice == 0) say(-1, "step", sim.step());
        if (choice == 1) say(-1, "runAtMost", int(sim.run_at_most(roll(30))));
        if (choice == 2) say(-1, "runBefore", int(sim.run_before(sim.now() + length())));
        if (choice == 3) say(-1, "runUntil", int(sim.run_until(sim.now() + 4 * length())));
        if (choice == 4) say(-1, "run", int(sim.run()));
    }

    bool holds(int test) const {
        if (test == 0) return desks[0].idle() > 1;
        if (test == 1) return tank.value() > 1;
        return test == 2 ? shelf.size() == 2 : flag == 1;
    }

    struct Goodbye {
        int who;
        ~Goodbye() { std::printf("%d leaves\n", who); }
    };

    nextev::task<> person(int me) {
        const Goodbye goodbye{me};
        nextev::guard first;
        nextev::guard second;
        for (int steps = 2 + roll(20); steps > 0; steps--) {
            nextev::guard &guard = roll(2) == 0 ? first : second;
            const int choice = roll(20);
            if (choice < 12)
                co_await wait(me, choice, guard);
            else if (choice == 12)
                release(me, guard);
            else if (choice == 13)
                exchange(me, guard);
            else if (choice == 14 && roll(10) == 0)
                throw Crash{me};
            else
                meddle(me);
        }
    }

    nextev::task<> wait(int me, int choice, nextev::guard &guard) {
        if (choice == 0) {
            const wake why = co_await sim.hold(length());
            say(me, "hold", why);
        } else if (choice <= 2) {
            const auto options = any_options();
            const double work = length();
            const auto visit = co_await desks[std::size_t(roll(3))].use(work, options);
            say(me, "use", visit.why());
            say(me, "waited", visit.waited());
            say(me, "left", visit.left());
        } else if (choice <= 4) {
            release(me, guard);
            const auto options = any_options();
            guard = co_await desks[std::size_t(roll(3))].acquire(options);
            say(me, "acquire", guard.why());
            if (!guard) guard = nextev::guard();
        } else if (choice == 5) {
            const double amount = roll(12) * 0.1;
            const wake why = co_await tank.get(amount, patience());
            say(me, "draw", why);
        } else if (choice == 6) {
            const double amount = roll(12) * 0.1;
            const wake why = co_await tank.put(amount, patience());
            say(me, "fill", why);
        } else if (choice == 7) {
            const auto item = co_await shelf.get(patience());
            say(me, "get", item.why());
            say(me, "item", item.value_or(-1));
        } else if (choice == 8) {
            const wake why = co_await shelf.put(me, patience());
            say(me, "put", why);
        } else if (choice == 9) {
            const double limit = patience();
            const wake why = co_await bells[std::size_t(roll(2))].wait(limit);
            say(me, "await", why);
        } else if (choice == 10) {
            const auto test = [this, number = roll(4)] { return holds(number); };
            const double limit = patience();
            const wake why = co_await bells[std::size_t(roll(2))].wait_until(test, limit);
            say(me, "awaitUntil", why);
        } else if (const int other = roll(int(people.size())); other != me) {
            const wake why = co_await people[std::size_t(other)].join(patience());
            say(me, "join", why);
        }
    }

    void release(int me, nextev::guard &guard) {
        say(me, guard ? "releases" : "holds nothing", guard.why());
        guard = nextev::guard();
    }

    void exchange(int me, nextev::guard &guard) {
        std::swap(guard, handed_over);
        const bool had_servers = guard || guard.why() == wake::preempted;
        if (!had_servers || roll(3) == 0) return;
        guard.take_over();
        say(me, "takeOver", guard.why());
    }

    void meddle(int me) {
        const int choice = roll(16);
        nextev::servers<double> &desk = desks[std::size_t(roll(3))];
        nextev::condition<double> &bell = bells[std::size_t(roll(2))];
        const nextev::process other = anybody();
        const int number = roll(4);
        if (choice == 0) say(me, "signal", bell.notify_one());
        if (choice == 1) say(me, "signalAll", double(bell.notify_all()));
        if (choice == 2 || choice == 3) say(me, "interrupt", other.interrupt());
        if (choice == 4) say(me, "cancel", other.cancel());
        if (choice == 5 || choice == 6) spawn();
        if (choice == 7) desk.set_servers(number + 1);
        if (choice == 8) desk.break_down(number);
        if (choice == 9 || choice == 10) say(me, "setPriority", desk.set_priority(other, number));
        if (choice == 11) flag = number % 2;
        if (choice == 12) sim.post_in(length(), number - 1, [this] { meddle(-2); });
        if (choice == 13 && number == 0) sim.stop();
        if (choice == 14 && number == 0) sim.reset_stats();
        if (choice == 14 && number == 1) tank.reset_stats();
        if (choice == 15 && number == 0 && me == -1) sim.cancel_all();
    }

    void print(const nextev::queue_stats &it) const {
        for (const auto count :
             {it.length, it.max_length, it.observations, it.zero_waits, it.refused, it.withdrawn})
            say(-1, "line", double(count));
        for (const double real : {it.mean_length, it.stddev_length, it.mean_wait, it.max_wait})
            say(-1, "line", real);
    }
    void print_statistics() const {
        for (const auto &desk : desks) {
            print(desk.line_stats());
            say(-1, "utilisation", desk.server_stats().utilisation);
            std::fputs(desk.report("desk").c_str(), stdout);
        }
        for (const auto &bell : bells) print(bell.stats());
        print(tank.get_stats());
        print(tank.put_stats());
        say(-1, "tank", tank.value());
        say(-1, "tank", tank.stats().mean);
        say(-1, "shelf", shelf.stats().mean);
        std::fputs(shelf.report("shelf").c_str(), stdout);
        std::fputs(sim.report_waits().c_str(), stdout);
        std::printf("fingerprint %" PRIx64 "\n", sim.fingerprint());
    }
};

int main(int, char **arguments) {
    for (int seed = 0; seed < std::atoi(arguments[1]); seed++) {
        std::printf("seed %d\n", seed);
        Town(seed).live();
    }
}
