// A garage that uses every part of nextev/process.hpp.
#include <cassert>
#include <nextev/process.hpp>
#include <string>

using nextev::task, nextev::wake;

struct Garage {
    nextev::simulation<double> sim; // a calendar<double> too, so events and processes mix
    nextev::servers<double> mechanics{sim, 2};
    nextev::container<double> oil{sim, /* capacity */ 10, /* at first */ 1};
    nextev::store<std::string, double> parts{sim, /* capacity */ 1};
    nextev::condition<double> delivery{sim};

    task<double> work(double hours) { // gives what is left of them
        const double start = sim.now();
        const wake why = co_await sim.hold(hours);
        co_return why == wake::done ? 0 : hours - (sim.now() - start);
    }
    task<> overhaul() {
        auto crew = co_await mechanics.acquire({.units = 2}); // released when it goes out of scope
        const double left = co_await work(8);
        assert(left == 5 && !crew && crew.why() == wake::preempted); // a victim leaves
    }
    task<> emergency() {
        co_await sim.hold(3);
        auto crew = co_await mechanics.acquire({.priority = 1, .units = 2, .preempt = true});
        co_await oil.get(4);
        const std::optional<std::string> part = co_await parts.get();
        assert(part == "belt" && sim.now() == 6 && oil.value() == 2);
    }
    task<> impatient() {
        auto crew = co_await mechanics.acquire({.patience = 2.0});
        assert(!crew && crew.why() == wake::timed_out && sim.now() == 2);
        crew = co_await mechanics.acquire();
        assert(!crew && crew.why() == wake::interrupted && sim.now() == 4);
    }
    task<> supplier() {
        const wake why = co_await delivery.wait(/* patience */ 100);
        assert(why == wake::done);
        co_await oil.put(5);
        co_await sim.hold(2);
        co_await parts.put("belt");
    }
    task<> nap() {
        const wake why = co_await sim.hold(1000);
        assert(why == wake::interrupted && sim.now() == 6);
    }
    task<> day() {
        sim.spawn(overhaul()), sim.spawn(supplier());
        sim.post(4.0, [customer = sim.spawn(impatient())]() mutable { customer.interrupt(); });
        nextev::process urgent = sim.spawn(emergency()), sleeper = sim.spawn(nap());
        co_await urgent;
        sleeper.interrupt(); // `cancel` would destroy it, and so release what it holds
        co_await sleeper;
        assert(urgent.done() && sleeper.done());
    }
};

int main() {
    Garage garage;
    garage.sim.spawn(garage.day());
    garage.sim.post(4.0, [&] { garage.delivery.notify_all(); });
    garage.sim.run();
    assert(garage.sim.now() == 6 && garage.mechanics.busy() == 0);
    assert(garage.mechanics.server_stats().preempted == 1 &&
           garage.mechanics.line_stats().withdrawn == 2);
}
