// Closures with cancel callbacks, series, and trace hooks that throw.
#include "helpers.hpp"

using nextev::action;

static void cancel_callbacks() {
    nextev::calendar<> calendar;
    std::string log;
    const auto note = [&](char letter) {
        return [&log, letter, tracked = Tracked<8>()] { log += letter; };
    };
    calendar.post(1, 0, note('a'), note('A'));
    const nextev::token b = calendar.post_in(2, 0, note('b'), note('B'));
    calendar.post_ahead(3, 0, note('c'), note('C'));
    CHECK(calendar.step() && calendar.cancel(b) && alive.size() == 2);
    calendar.reset_to(-5);
    CHECK(log == "aB" && alive.empty() && calendar.now() == -5);

    nextev::scoped_timer timer(calendar, calendar.post(1, 0, note('d'), [] { throw '!'; }));
    CHECK(throws([&] { timer.cancel(); }) && calendar.empty() && alive.empty());
    timer = {calendar, calendar.post(1, 0, note('d'), [] { throw '!'; })};
    timer = {};
    CHECK(calendar.empty() && alive.empty());
}

static void series() {
    nextev::calendar<double> calendar;
    int runs = 0, cancels = 0;
    const nextev::token monitor =
        calendar.post_every(0.1, 0.1, [&, tracked = Tracked<8>()] { runs++; });
    CHECK(calendar.run_until(2) == outcome::done && runs == 20 && calendar.set_passive(monitor));
    calendar.post(2.55, [] {});
    CHECK(calendar.active_size() == 1 && calendar.run() == outcome::done && runs == 25);
    CHECK(calendar.cancel(monitor) && alive.empty());

    nextev::token self{};
    self = calendar.post_every(
        3, 1, 0,
        [&, tracked = Tracked<100>()] {
            CHECK(calendar.cancel(self) && cancels == 1 && alive.count(&tracked));
            runs++;
        },
        [&] { cancels++; });
    calendar.post_every(1e308, 1e308, [&, tracked = Tracked<8>()] { runs++; });
    calendar.interrupt();
    CHECK(calendar.run() == outcome::stopped && runs == 25);
    CHECK(std::distance(calendar.begin(), calendar.end()) == 2);
    CHECK(calendar.run() == outcome::done && runs == 27 && alive.empty());
    CHECK(refuses(NEXTEV_INVALID_TIME,
                  [&] { calendar.post_every(1e308, 0, [tracked = Tracked<8>()] {}); }));
    CHECK(alive.empty() && calendar.first_refusal() == NEXTEV_INVALID_TIME);
}

static void hooks_that_throw() {
    nextev::calendar<> calendar;
    int runs = 0;
    const auto closure = [&] { return [&runs, tracked = Tracked<8>()] { runs++; }; };
    nextev::token told{};
    calendar.set_trace([&](action, const auto &event) { told = event.token, throw '!'; });
    CHECK(throws([&] { calendar.post(1, closure()); }) && calendar.size() == 1 &&
          alive.size() == 1);
    CHECK(throws([&] { calendar.reschedule(told, 2); }) && calendar.peek()->time == 2);
    CHECK(throws([&] { calendar.cancel(told); }) && calendar.empty() && alive.empty());
    CHECK(throws([&] { calendar.post(3, closure()); }) && throws([&] { calendar.run(); }));
    CHECK(calendar.empty() && alive.empty() && calendar.now() == 3);
    CHECK(throws([&] { calendar.post_every(4, 1, closure()); }) &&
          throws([&] { calendar.step(); }));
    CHECK(calendar.peek()->time == 5 && alive.size() == 1 && runs == 0);

    calendar.set_trace(nullptr);
    CHECK(calendar.step() && runs == 1 && alive.size() == 1);
    calendar.set_trace([&](action what, const auto &event) {
        if (what == action::run) calendar.cancel(event.token);
    });
    CHECK(calendar.run() == outcome::done && runs == 1 && alive.empty());
}

template <size_t size> struct OwnNew {
    int *runs;
    Tracked<size> tracked;
    void operator()() { ++*runs; }
    static void *operator new(size_t, int arena) = delete;
};

template <size_t size> static void classes_with_their_own_new() {
    int runs = 0;
    nextev::calendar<> calendar;
    nextev::value_calendar<OwnNew<size>> values;
    nextev::event_queue<OwnNew<size>> queue;
    calendar.post(1, OwnNew<size>{&runs, {}});
    values.post(1, {&runs, {}});
    queue.insert(1, {&runs, {}});
    calendar.run(), values.pop()->value(), queue.pop()->second();
    CHECK(runs == 3 && alive.empty());
}

int main() {
    cancel_callbacks();
    series();
    hooks_that_throw();
    classes_with_their_own_new<8>();
    classes_with_their_own_new<200>();
}
