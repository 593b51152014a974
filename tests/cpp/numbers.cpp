// Numbers of other types than the parameters'.
#include "helpers.hpp"
#include <cmath>

struct Seconds {
    double count;
    operator double() const { return count; }
};

int main() {
    nextev::calendar<> calendar;
    const auto nothing = [] {};
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { calendar.post(1, NAN, nothing); }));
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { calendar.post(1, 1ull << 63, nothing); }));
    CHECK(refuses(NEXTEV_TIME_IN_PAST, [&] { calendar.post_in(-0.5, nothing); }));
    CHECK(refuses(NEXTEV_TIME_IN_PAST, [&] { calendar.post(Seconds{-0.5}, nothing); }));
    CHECK(refuses(NEXTEV_INVALID_TIME, [&] { calendar.post(UINT64_MAX, nothing); }));
    for (double absurd : {0x1p63, -1e19, double(NAN), double(INFINITY)}) {
        CHECK(refuses(NEXTEV_INVALID_TIME, [&] { calendar.post(absurd, nothing); }));
        CHECK(refuses(NEXTEV_INVALID_TIME, [&] { calendar.run_until(absurd); }));
        CHECK(refuses(NEXTEV_INVALID_TIME, [&] { nextev::event_queue<int>().insert(absurd, 0); }));
        CHECK(refuses(NEXTEV_INVALID_TIME, [&] { nextev::queue_list<int>().set_time(absurd); }));
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { calendar.run_at_most(2 * absurd); }));
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { calendar.set_priority({}, absurd); }));
    }
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { nextev::resource<int>(calendar, -1); }));
    CHECK(calendar.empty() && calendar.first_refusal() == NEXTEV_INVALID_ARGUMENT);
    calendar.reset();
    CHECK(calendar.first_refusal() == NEXTEV_OK);

    // Released programs rely on all of these.
    enum { urgent = 3 };
    struct {
        int time : 8;
    } bits{2};
    std::atomic<int64_t> shared{4};
    CHECK(calendar.get(calendar.post(0.9, -0.7, nothing))->time == 0 &&
          calendar.peek()->priority == 0);
    CHECK(calendar.get(calendar.post(bits.time, urgent, nothing))->priority == 3);
    CHECK(calendar.get(calendar.post(shared, {}, nothing))->time == 4);
    CHECK(calendar.get(calendar.post({5}, true, nothing))->priority == 1);
    CHECK(std::invoke(&nextev::calendar<>::run_until, calendar, 2) == outcome::done);
    CHECK(calendar.run_at_most(-1) == outcome::done && calendar.empty());
    nextev::event_queue<int> queue;
    queue.insert(-0.5, 0);
    CHECK(queue.pop()->first == 0 && refuses(NEXTEV_TIME_IN_PAST, [&] { queue.insert(-0.5, 0); }));
}
