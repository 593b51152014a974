// Built with -fno-exceptions and -fno-rtti. It also counts allocations.
#include "../../c/check.h"
#include <nextev/process.hpp>

using nextev::task, nextev::wake;

static size_t allocations, frees;
[[gnu::noinline]] void *operator new(size_t size) {
    allocations++;
    return malloc(size);
}
[[gnu::noinline]] void operator delete(void *it) noexcept {
    frees += it != nullptr;
    free(it);
}
[[gnu::noinline]] void operator delete(void *it, size_t) noexcept { operator delete(it); }

struct Model {
    nextev::simulation<> sim;
    nextev::servers<> desk{sim, 1};
    nextev::container<> tank{sim, 1};
    nextev::store<int> shelf{sim, 1};
    nextev::condition<> bell{sim};
    int rounds = 0;

    task<> worker(double priority) {
        for (;; rounds++) {
            {
                const auto crew =
                    co_await desk.acquire({.priority = priority, .patience = 9, .preempt = true});
                co_await sim.hold(2);
            }
            co_await tank.put(1, 1), co_await tank.get(1, 1);
            co_await shelf.put(1, 1), co_await shelf.get(1);
            bell.notify_one();
            co_await bell.wait(3);
        }
    }
    task<> blunder() {
        const wake late = co_await sim.hold(-1), large = co_await tank.get(2);
        CHECK(late == wake::refused && large == wake::refused);
        rounds = -1;
        co_await task<int>();
        CHECK(false);
    }
};

static task<> customer(nextev::simulation<> &sim) { co_await sim.hold(1); }

static void a_few_frames_are_kept_for_the_next_customers() {
    nextev::simulation<> sim;
    const size_t live = allocations - frees;
    for (int i = 0; i < 10'000; i++) sim.spawn(customer(sim));
    sim.run();
    CHECK(allocations - frees < live + 80);
#ifndef __MINGW32__
    const size_t before = allocations;
    for (int i = 0; i < 100; i++) {
        sim.spawn(customer(sim));
        sim.run();
    }
    CHECK(allocations == before);
#endif
}

int main() {
    a_few_frames_are_kept_for_the_next_customers();

    static int refusals;
    Model model;
    nextev::set_refusal_handler([](nextev_status) { refusals++; });
    const auto it = model.sim.spawn(model.blunder());
    model.sim.run();
    CHECK(it.done() && refusals == 3 && model.rounds == -1);

    for (const double priority : {0, 1, 2}) model.sim.spawn(model.worker(priority));
    model.sim.run_until(1000);
    const size_t before = allocations;
    model.sim.run_until(100'000);
    CHECK(before > 0 && allocations == before && model.rounds > 10'000 &&
          model.desk.server_stats().preempted > 0);
}
