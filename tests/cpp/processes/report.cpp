// What report_waits says, which report.txt has.
#include "story.hpp"

// So that the report has the same places wherever this is built.
#line 100 "100%s.cpp"
struct Model {
    nextev::simulation<double> sim;
    nextev::servers<double> beds{sim, 5}, broken{sim, 0};
    nextev::container<double> tank{sim, 10, 2.5};
    nextev::store<int, double> empty{sim}, full{sim, 1};
    nextev::condition<double> bell{sim};
    nextev::guard left_behind;

    task<> forgetful() { left_behind = co_await beds.acquire(); }
    task<> worker() { co_await beds.use(1e6); }
    task<> thirsty(double amount) {
        const auto bed = co_await beds.acquire();
        co_await tank.get(amount);
    }
    task<> late(nextev::servers<double> &at, double arrival) {
        co_await sim.hold(arrival);
        co_await at.use(1, {.units = 2});
    }
    task<> joiner(nextev::process other) { co_await other; }
    task<> getter() { co_await empty.get(); }
    task<> putter() {
        for (;;) co_await full.put(1);
    }
    task<> listener() { co_await bell.wait(1e6); }
    task<> tester() {
        co_await bell.wait_until([] { return false; });
    }
    task<> filler() { co_await tank.put(8); }
};

int main() {
    Model it;
    it.sim.spawn(it.forgetful());
    const nextev::process worker = it.sim.spawn(it.worker());
    it.sim.run_until(0);
    CHECK(it.sim.report_waits().empty());
    it.sim.spawn(it.thirsty(4));
    it.sim.spawn(it.thirsty(1));
    for (const double arrival : {3.0, 1.25}) it.sim.spawn(it.late(it.beds, arrival));
    it.sim.spawn(it.late(it.broken, 2));
    it.sim.spawn(it.joiner(worker));
    for (const auto life :
         {&Model::getter, &Model::putter, &Model::listener, &Model::tester, &Model::filler})
        it.sim.spawn((it.*life)());
    it.sim.run_until(10);
    fputs(it.sim.report_waits().c_str(), stdout);
}
