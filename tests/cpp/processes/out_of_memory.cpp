// The calendar has no memory for an event, at each post or move in turn. Nothing may be lost.
#include <nextev.h>

#include <set>

static int calls, first_failure, last_failure;
static std::set<int> kinds_called;
template <int kind, auto function>
constexpr auto failing = [](auto... arguments) -> nextev_status {
    kinds_called.insert(kind);
    calls++;
    if (calls >= first_failure && calls <= last_failure) return NEXTEV_OUT_OF_MEMORY;
    return function(arguments...);
};
#define nextev_calendar_post failing<0, nextev_calendar_post>
#define nextev_calendar_post_in failing<1, nextev_calendar_post_in>
#define nextev_calendar_reschedule failing<2, nextev_calendar_reschedule>

#include "story.hpp"

struct Model {
    nextev::simulation<> sim;
    nextev::servers<> desk{sim, 1};
    nextev::condition<> change{sim};
    nextev::store<int> shelf{sim, 1};
    int refusals = 0, finished = 0, sum = 0;

    // A wait whose timer is refused throws, and may be tried again.
    template <class Wait> task<> insist(Wait wait) {
        for (;;) {
            try {
                [[maybe_unused]] const auto result = co_await wait;
                co_return;
            } catch (const nextev::error &error) {
                CHECK(error.status() == NEXTEV_OUT_OF_MEMORY);
                refusals++;
            }
        }
    }
    task<> job(int number) {
        co_await insist(sim.hold(number));
        co_await insist(desk.use(3, {.priority = number % 2, .patience = 1000, .preempt = true}));
        co_await insist(change.wait_until([this] { return desk.idle() > 0; }, 1000));
        co_await insist(shelf.put(number));
        finished++;
    }
    task<> collect() {
        for (;;) {
            const auto item = co_await shelf.get();
            sum += item.value();
        }
    }

    // Says whether the call went through.
    template <class F> bool attempt(F call) {
        const bool is_refused = refuses(NEXTEV_OUT_OF_MEMORY, call);
        refusals += is_refused;
        return !is_refused;
    }
    void play() {
        change.watch(desk);
        // A process is made even if its first event has to wait for memory.
        attempt([this] { sim.spawn(collect()); });
        for (int number = 1; number <= 4; number++) attempt([&] { sim.spawn(job(number)); });
        while (!attempt([this] { sim.run(); })) {
        }
        CHECK(finished == 4 && sum == 10 && sim.now() < 1000);
        CHECK(desk.server_stats().released == 4);
    }
};

int main() {
    for (const bool is_traced : {false, true}) {
        const auto play = [is_traced](int first, int count) {
            calls = 0;
            first_failure = first;
            last_failure = first + count - 1;
            Model model;
            if (is_traced) model.sim.set_trace([](auto, const auto &) {});
            model.play();
            return std::pair(model.refusals, calls);
        };
        const auto [refusals, all] = play(0, 0);
        CHECK(refusals == 0 && all > 20);
        for (int first = 1; first <= all; first++) {
            play(first, 1);
            play(first, 2);
            CHECK(play(first, 20).first > 0);
        }
    }
    CHECK(kinds_called.size() == 3);
}
