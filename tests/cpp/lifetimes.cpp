// Destructors and hooks that call, or destroy, the container that holds them.
#include "helpers.hpp"
#include <functional>

namespace {

std::shared_ptr<void> at_end(std::function<void()> call) {
    return std::shared_ptr<void>(nullptr, [call](void *) { call(); });
}

void a_destructor_calls_a_calendar_that_is_going() {
    int calls = 0;
    {
        nextev::calendar<> calendar;
        nextev::token other{};
        calendar.advance_to(3);
        calendar.post(4, [owned = at_end([&] {
                              CHECK(!calendar.cancel(other) && calendar.now() == 3);
                              calendar.post_in(1, [big = Tracked<40>()] {});
                              calls++;
                          })] {});
        other = calendar.post(5, [big = Tracked<40>()] {});
    }
    CHECK(calls == 1 && alive.empty());
}

void a_reset_ends_empty() {
    nextev::calendar<> calendar;
    calendar.post(4, [owned = at_end([&] { calendar.post_in(1, [] {}); })] {});
    calendar.reset();
    CHECK(calendar.empty());
}

void a_reset_may_destroy_the_calendar() {
    auto calendar = std::make_unique<nextev::calendar<>>();
    calendar->post(4, [owned = at_end([&] { calendar.reset(); })] {});
    calendar->post(5, [big = Tracked<40>()] {});
    calendar->reset();
    CHECK(!calendar && alive.empty());
}

void a_series_cancels_itself_and_the_hook_throws() {
    nextev::calendar<> calendar;
    nextev::token series{};
    series = calendar.post_every(1, 1, [&, text = std::string(99, 'a')] {
        CHECK(throws([&] { calendar.cancel(series); }) && text == std::string(99, 'a'));
    });
    calendar.set_trace([](nextev::action action, auto) {
        if (action == nextev::action::cancel) throw 'x';
    });
    calendar.run();
    CHECK(calendar.now() == 1 && calendar.empty());
}

template <class T> void a_hook_destroys_a_calendar_of_values(const T &value) {
    for (const auto when : {nextev::action::post, nextev::action::run}) {
        auto calendar = std::make_unique<nextev::value_calendar<T>>();
        calendar->set_trace([&](nextev::action action, auto) {
            if (action == when) calendar.reset();
        });
        calendar->post(1, value);
        CHECK(when == nextev::action::post || calendar->pop()->value == value);
        CHECK(!calendar);
    }
}

void a_destructor_pops_from_a_queue_that_is_replaced() {
    nextev::event_queue<std::shared_ptr<void>> queue;
    for (int time : {1, 2, 3}) queue.insert(time, at_end([&] { CHECK(!queue.pop()); }));
    queue = nextev::event_queue<std::shared_ptr<void>>();
    CHECK(queue.empty());
}

void the_last_occurrence_lets_its_value_go() {
    nextev::value_calendar<std::shared_ptr<int>> calendar;
    const auto value = std::make_shared<int>();
    calendar.post_every(INT64_MAX - 1, 1, value);
    for (long owners : {2, 1}) {
        CHECK(calendar.pop()->value == value);
        CHECK(value.use_count() == owners);
    }
}

} // namespace

// An argument is the number of the one case to run.
int main(int argc, char **argv) {
    void (*const cases[])() = {a_destructor_calls_a_calendar_that_is_going,
                               a_reset_ends_empty,
                               a_reset_may_destroy_the_calendar,
                               a_series_cancels_itself_and_the_hook_throws,
                               [] { a_hook_destroys_a_calendar_of_values(7); },
                               [] { a_hook_destroys_a_calendar_of_values(std::string(99, 'a')); },
                               a_destructor_pops_from_a_queue_that_is_replaced,
                               the_last_occurrence_lets_its_value_go};
    for (const auto &run : cases)
        if (argc == 1 || atoi(argv[1]) == &run - cases) run();
}
