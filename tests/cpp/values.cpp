// The calendar of values.
#define NEXTEV_STRICT
#include "helpers.hpp"

static void pointers() {
    int a = 0, b = 0;
    nextev::value_calendar<int *, double> calendar;
    nextev::queue_list<int *, double> line(calendar);
    const nextev::token first = calendar.post(2.5, &a);
    calendar.post_in(1.5, 3, &b), calendar.post_ahead(2.5, &b), calendar.post(9, nullptr);
    CHECK(line.insert(&a) && calendar.peek()->value == &b && calendar.find(&a)->token == first);
    CHECK(!calendar.pop_until(1) && calendar.pop_until(2)->priority == 3 && line.waited(&a) == 1.5);
    CHECK(calendar.events()[1].value == &a && calendar.reschedule(first, 2) &&
          calendar.get(first)->time == 2);
    CHECK(calendar.cancel(first) == &a && !calendar.cancel(first) && !calendar.find(&a));
    calendar.post_every(3, 1, &b);
    CHECK(calendar.pop()->time == 2.5 && calendar.pop()->time == 3 && calendar.pop()->time == 4);
    CHECK(calendar.cancel_data(&b) == 1 && calendar.pop()->value == nullptr && !calendar.pop());
}

static void owners() {
    using Owner = std::unique_ptr<Tracked<8>>;
    nextev::value_calendar<Owner> calendar;
    for (int time = 0; time < 100; time++) calendar.post(time, std::make_unique<Tracked<8>>());
    for (const auto &event : calendar)
        if (event.time % 2) CHECK(*calendar.cancel(event.token) != nullptr);
    calendar.cancel_if([](const auto &event) { return event.value && event.time < 50; });
    CHECK(alive.size() == 25 && calendar.size() == 25);

    Owner taken = std::move(calendar.pop()->value);
    CHECK(refuses(NEXTEV_TIME_IN_PAST, [&] { calendar.post(0, std::move(taken)); }) && taken);
    calendar.set_trace([](nextev::action, const auto &) { throw '!'; });
    CHECK(throws([&] { calendar.post(50, std::move(taken)); }) && alive.size() == 25);
    CHECK(throws([&] { calendar.pop(); }) && alive.size() == 24 && calendar.size() == 24);
    nextev::value_calendar<Owner> other{};
    other = std::move(calendar);
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { calendar.pop(); }) && other.size() == 24);
    other.reset();
    CHECK(alive.empty());
}

static void values_that_compare() {
    nextev::value_calendar<std::string> calendar;
    const std::string text(100, 'x');
    calendar.post(5, text), calendar.post(1, "other");
    const nextev::token sooner = calendar.post(5, 1, text);
    CHECK(calendar.find(text)->token == sooner && !calendar.find("none"));
    CHECK(calendar.cancel_data(calendar.get(sooner)->value) == 2 && calendar.size() == 1);
    calendar.post_every(0, 2, text);
    CHECK(calendar.pop()->value == text && calendar.pop()->value == "other" &&
          !calendar.pop_until(1));
    calendar.set_trace([&](nextev::action, const auto &event) { calendar.cancel(event.token); });
    CHECK(calendar.pop()->value == text && calendar.empty());
}

static void finding_gives_the_first_to_run_wherever_it_is() {
    nextev::value_calendar<std::pair<int64_t, int64_t>> calendar;
    for (int64_t i = 0; i < 5000; i++) calendar.post(i * 7919 % 1000, i % 3, {i % 2500, 0});
    std::set<int64_t> seen;
    for (const auto &event : calendar.events())
        if (seen.insert(event.value.first).second && seen.size() % 50 < 2)
            CHECK(calendar.find(event.value)->token == event.token);
}

int main() {
    finding_gives_the_first_to_run_wherever_it_is();
    pointers();
    owners();
    values_that_compare();
}
