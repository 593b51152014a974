// A process that is spawned or woken has an event like any other, with all that follows from that.
#include "story.hpp"
#include <functional>

struct Cases : Story<int64_t> {
    nextev::servers<> desk{sim, 0};
    nextev::condition<> bell{sim};
    nextev::container<> tank{sim, 10};
    nextev::store<int> shelf{sim};
    nextev::process first, second, awaited;
    // What process a does when it goes on.
    std::function<void()> deed = [] {};

    void go_on(char name) {
        note(name, wake::done);
        if (name == 'a') deed();
    }
    template <class F> task<> waiter(char name, F make_wait) {
        [[maybe_unused]] const auto result = co_await make_wait();
        go_on(name);
    }
    template <class F> void start_both(F make_wait) {
        first = sim.spawn(waiter('a', make_wait));
        second = sim.spawn(waiter('b', make_wait));
        sim.run_until(1);
    }
    task<> at_once(char name) {
        go_on(name);
        co_return;
    }
    task<> sleeper() { co_await bell.wait(); }

    // Each leaves a and b ready to run at time 1, in that order.
    void spawned() {
        sim.run_until(1);
        sim.spawn(at_once('a'));
        sim.spawn(at_once('b'));
    }
    void notified() {
        start_both([this] { return bell.wait(); });
        bell.notify_all();
    }
    void notified_within_their_patience() {
        start_both([this] { return bell.wait(9); });
        bell.notify_all();
    }
    void granted() {
        start_both([this] { return desk.acquire(); });
        desk.set_servers(2);
    }
    void interrupted() {
        start_both([this] { return sim.hold(9); });
        first.interrupt();
        second.interrupt();
    }
    void joined() {
        awaited = sim.spawn(sleeper());
        start_both([this] { return awaited.join(); });
        awaited.cancel();
    }
    task<> fill() { co_await tank.put(2); }
    void filled() {
        start_both([this] { return tank.get(1); });
        sim.spawn(fill());
        sim.step();
    }
    task<> stock() {
        co_await shelf.put(1);
        co_await shelf.put(2);
    }
    void stocked() {
        start_both([this] { return shelf.get(); });
        sim.spawn(stock());
        sim.step();
    }

    void post(char name, int priority) {
        sim.post_in(0, priority, [this, name] { note(name, wake::done); });
    }
    bool has_told(const std::string &expected) { return log == ' ' + expected; }

    void they_yield_to_a_later_event_of_higher_priority() {
        post('l', -1);
        post('e', 0);
        post('h', 1);
        deed = [this] { post('i', 1); };
        CHECK(tells("h+1 a+1 i+1 b+1 e+1 l+1"));
    }
    void they_yield_to_a_post_ahead() {
        deed = [this] { sim.post_ahead(1, [this] { note('e', wake::done); }); };
        CHECK(tells("a+1 e+1 b+1"));
    }
    void they_run_before_what_the_first_spawns() {
        deed = [this] { sim.spawn(at_once('c')); };
        CHECK(tells("a+1 b+1 c+1"));
    }
    void a_stop_comes_between_them() {
        deed = [this] { sim.stop(); };
        CHECK(sim.run() == outcome::stopped && has_told("a+1"));
        CHECK(tells("a+1 b+1"));
    }
    void an_interrupt_of_the_run_comes_between_them() {
        deed = [this] { sim.interrupt(); };
        CHECK(sim.run_until(5) == outcome::stopped && has_told("a+1"));
    }
    void each_is_one_step() {
        CHECK(sim.size() == 2);
        CHECK(sim.step() && has_told("a+1"));
        CHECK(sim.run_at_most(1) == outcome::done && has_told("a+1 b+1"));
    }
    void each_counts_towards_the_limit_of_one_time() {
        sim.set_same_time_limit(sim.concurrent_events() + 1);
        CHECK(refuses(NEXTEV_LIVELOCK, [this] { sim.run(); }) && has_told("a+1"));
    }
};

int main() {
    for (const auto wake_both :
         {&Cases::spawned, &Cases::notified, &Cases::notified_within_their_patience,
          &Cases::granted, &Cases::interrupted, &Cases::joined, &Cases::filled, &Cases::stocked})
        for (const auto test :
             {&Cases::they_yield_to_a_later_event_of_higher_priority,
              &Cases::they_yield_to_a_post_ahead, &Cases::they_run_before_what_the_first_spawns,
              &Cases::a_stop_comes_between_them, &Cases::an_interrupt_of_the_run_comes_between_them,
              &Cases::each_is_one_step, &Cases::each_counts_towards_the_limit_of_one_time})
            for (const bool is_traced : {false, true}) {
                Cases cases;
                if (is_traced) cases.sim.set_trace([](auto, const auto &) {});
                (cases.*wake_both)();
                (cases.*test)();
            }
}
