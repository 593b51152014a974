// The closure calendar, the event queue and the queue list.
#include "helpers.hpp"

template <class T> static void closures_are_destroyed_once() {
    int ran = 0;
    const auto closure = [&ran](bool fails = false) {
        return [&ran, fails, tracked = T()] {
            ran++;
            if (fails) throw nextev::error(NEXTEV_FULL);
        };
    };
    {
        nextev::calendar<> calendar;
        calendar.post(1, closure());
        calendar.post(2, closure(true));
        const nextev::token token = calendar.post(3, closure());
        calendar.post(4, 7, closure());
        calendar.post(5, closure());
        CHECK(alive.size() == 5 && refuses(NEXTEV_FULL, [&] { calendar.run(); }) &&
              alive.size() == 3);
        CHECK(refuses(NEXTEV_TIME_IN_PAST, [&] { calendar.post(0, closure()); }) &&
              alive.size() == 3);
        CHECK(calendar.cancel(token) && !calendar.cancel(token) && alive.size() == 2);
        calendar.cancel_if([](const auto &event) { return event.priority == 7; });
        CHECK(alive.size() == 1);
        calendar.reset();
        CHECK(alive.empty());
        calendar.post(1, closure());
        calendar.cancel_all();
        CHECK(alive.empty());
        for (int time = 0; time < 500; time++) calendar.post(time, closure());
        nextev::calendar<> moved = std::move(calendar);
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { calendar.post(1, closure()); }) &&
              calendar.empty());
        CHECK(moved.run_before(100) == outcome::done && alive.size() == 400);
    }
    CHECK(alive.empty() && ran == 102);
}

struct Uncopyable {
    Uncopyable() = default;
    Uncopyable(const Uncopyable &) { throw nextev::error(NEXTEV_FULL); }
    void operator()() {}
};

static void closures_that_meddle() {
    int ran = 0;
    auto calendar = std::make_unique<nextev::calendar<>>();
    const Uncopyable uncopyable;
    CHECK(refuses(NEXTEV_FULL, [&] { calendar->post(1, uncopyable); }) && calendar->empty());

    // A reset ends empty, whatever a destructor posts.
    std::shared_ptr<void> reposts(
        nullptr, [&](void *) { calendar->post(1, [&ran, tracked = Tracked<8>()] { ran++; }); });
    calendar->post(1, [held = std::move(reposts)] {});
    calendar->reset();
    CHECK(!calendar->step() && ran == 0 && alive.empty());

    nextev::scoped_timer other(*calendar, calendar->post(9, [tracked = Tracked<8>()] {}));
    calendar->post(8, [held = std::move(other)] {});
    calendar->post(2, [&, tracked = Tracked<8>()] {
        CHECK(refuses(NEXTEV_BUSY, [&] { calendar->reset(); }));
        calendar.reset();
        ran++;
    });
    CHECK(calendar->run() == outcome::stopped && ran == 1 && alive.empty());
}

static void timers() {
    std::string log;
    nextev::scoped_timer survivor;
    {
        nextev::calendar<double> calendar;
        const auto timer = [&](char letter) {
            return nextev::scoped_timer(calendar,
                                        calendar.post_in(0.5, [&log, letter] { log += letter; }));
        };
        timer('a');
        timer('b').release();
        nextev::scoped_timer kept = timer('c');
        kept = timer('d');
        CHECK(kept.is_pending() && calendar.reschedule(kept.get(), 2.5));
        calendar.run();
        CHECK(log == "bd" && calendar.now() == 2.5 && !kept.is_pending() && !kept.cancel());
        survivor = timer('e');
    }
    CHECK(!survivor.is_pending() && !survivor.cancel());
}

static int plain_calls;
static void plain() { plain_calls++; }

static void calendar_operations() {
    nextev::calendar<> calendar;
    std::string trace;
    calendar.reserve(10);
    calendar.set_fingerprint(true);
    calendar.set_trace([&](nextev::action action, const auto &) { trace += "+>-!"[int(action)]; });
    const int64_t far = (int64_t(1) << 32) + 1;
    const nextev::token a = calendar.post(far, plain),
                        b = calendar.post_ahead(far, [] { plain(); });
    const nextev::token c =
        calendar.post_in(2, [&, count = 0]() mutable { plain_calls += ++count; });
    std::vector<nextev::token> order;
    for (const auto &event : calendar.events()) order.push_back(event.token);
    CHECK(order == std::vector{c, b, a} && calendar.events(1).size() == 1 &&
          calendar.events(0).empty());
    CHECK(calendar.set_priority(a, 4) && calendar.get(a)->priority == 4 &&
          calendar.peek()->time == 2);
    CHECK(refuses(NEXTEV_EVENT_SKIPPED, [&] { calendar.advance_to(3); }));
    calendar.shrink_to_fit();
    calendar.set_same_time_limit(1);
    CHECK(refuses(NEXTEV_LIVELOCK, [&] { calendar.run_until(far); }) && calendar.now() == far &&
          calendar.is_pending(b));
    calendar.set_trace(nullptr);
    calendar.set_same_time_limit(0);
    CHECK(calendar.run_at_most(5) == outcome::done && plain_calls == 3 && trace == "+++>!!");
    CHECK(calendar.concurrent_events() == 2 && calendar.same_time_stats().instants == 2 &&
          calendar.fingerprint() != 0);
    CHECK(!calendar.peek() && !calendar.get(a) && !calendar.reschedule(a, far));
}

static void event_queues() {
    {
        nextev::event_queue<Tracked<100>, double> queue;
        for (double time : {2.5, 1.5, 3.5}) queue.insert(time, {});
        CHECK(queue.peek()->first == 1.5 && alive.count(&queue.peek()->second) &&
              !queue.last_time());
        CHECK(queue.pop()->first == 1.5);
        CHECK(refuses(NEXTEV_TIME_IN_PAST, [&] { queue.insert(1, {}); }));
        CHECK(alive.size() == 2 && queue.size() == 2 && queue.last_time() == 1.5);
        queue.clear();
        CHECK(alive.empty() && queue.empty() && !queue.pop());
        queue.insert(0, {});
    }
    CHECK(alive.empty());
    nextev::event_queue<std::unique_ptr<int>> owners;
    owners.insert(1, std::make_unique<int>(7));
    CHECK(*owners.pop()->second == 7);
    nextev::event_queue<short> numbers;
    numbers.reserve(1);
    numbers.insert(-1, -3);
    CHECK(numbers.peek()->second == -3 && numbers.pop()->second == -3 && !numbers.peek());
}

static void queue_lists() {
    nextev::calendar<> calendar;
    nextev::queue_list<char> list;
    const auto order = [&] { return std::string(list.begin(), list.end()); };
    list.follow(calendar);
    list.set_capacity(4);
    CHECK(list.insert('a') && list.insert('b', 1) && list.insert_before('c', 'a') &&
          list.insert_after('d', 'b') && !list.insert('e'));
    list.put_back('e');
    CHECK(order() == "bdeca" && refuses(NEXTEV_DUPLICATE, [&] { list.insert('a'); }));
    CHECK(refuses(NEXTEV_NOT_FOUND, [&] { list.insert_after('y', 'z'); }));
    calendar.advance_to(3);
    CHECK(list.first() == 'b' && list.last() == 'a' && list.get(2) == 'e' &&
          list.pred('d') == 'b' && !list.succ('a'));
    CHECK(list.index_of('c') == 3u && list.priority('d') == 1 && list.waited('a') == 3 &&
          !list.waited('z'));
    for (char it : list)
        if (it > 'c') CHECK(list.withdraw(it));
    CHECK(list.set_priority('a', 5) && order() == "abc" && list.stats().withdrawn == 2);
    CHECK(list.remove('b') && !list.contains('b') && list.pop_last() == 'c' &&
          list.remove_at(0) == 'a' && !list.pop_first());
    list.reset_stats();
    list.record_zero_wait();
    list.detach();
    list.set_time(4);
    CHECK(list.stats().observations == 1 &&
          list.report("Desk").find("\nDesk   FIFO") != std::string::npos);
    CHECK(!strcmp(nextev::queue_list<int *>(nextev::discipline::lifo).abbreviation(), "LIFO"));
}

int main() {
    closures_are_destroyed_once<Tracked<1>>();
    closures_are_destroyed_once<Tracked<200>>();
    closures_are_destroyed_once<Tracked<1, 128>>();
    closures_that_meddle();
    timers();
    calendar_operations();
    event_queues();
    queue_lists();
}
