// Built with -fno-exceptions and -fno-rtti.
#define NEXTEV_STRICT
#include "../c/check.h"
#include <nextev.hpp>

static std::vector<nextev_status> refusals;

int main() {
    nextev::calendar<> calendar;
    const auto shared = std::make_shared<int>();
    CHECK(calendar.post(-1, [shared] {}) == nextev::token{});
    CHECK(shared.use_count() == 1);
    CHECK(calendar.first_refusal() == NEXTEV_TIME_IN_PAST);

    CHECK(!nextev::set_refusal_handler([](nextev_status status) { refusals.push_back(status); }));
    calendar.set_trace([](nextev::action, const auto &) {});
    calendar.post(1, [&, shared] {
        calendar.reset();
        CHECK(calendar.run() == nextev::outcome::stopped && shared.use_count() == 2);
    });
    {
        const nextev::scoped_timer timer(calendar, calendar.post_every(1, 1, [] {}));
    }
    CHECK(calendar.run() == nextev::outcome::done);

    nextev::value_calendar<std::string> values;
    nextev::event_queue<std::shared_ptr<int>> queue;
    nextev::queue_list<int> line(calendar);
    nextev::resource<int> desk(calendar, -1);
    values.post_in(-1, "late");
    queue.insert(NEXTEV_NO_TIME, shared);
    CHECK(line.insert(1) && !line.insert(1) && desk.request(1) == nextev::admission::refused);
    CHECK(values.empty() && shared.use_count() == 1);
    CHECK(refusals == std::vector<nextev_status>{NEXTEV_BUSY, NEXTEV_BUSY, NEXTEV_INVALID_ARGUMENT,
                                                 NEXTEV_TIME_IN_PAST, NEXTEV_INVALID_TIME,
                                                 NEXTEV_DUPLICATE, NEXTEV_INVALID_ARGUMENT});
}
