// Several processes await one wait, which may be gone before they wake. Each gets its own.
#include "story.hpp"

struct Cases : Story<int64_t> {
    nextev::servers<> desk{sim, 1};
    nextev::condition<> bell{sim};
    nextev::container<> tank{sim};
    nextev::store<std::string> shelf{sim, 1};
    const std::string name = std::string(100, 'x');

    static wake why_of(wake why) { return why; }
    static wake why_of(const auto &result) { return result.why(); }

    task<> waiter(char who, const auto &wait) {
        const auto result = co_await wait;
        note(who, why_of(result));
    }
    // Process a awaits it at time 0, and b at time 1.
    template <class Wait> void share(const Wait wait) {
        sim.spawn(waiter('a', wait));
        sim.post(1, [&] { sim.spawn(waiter('b', wait)); });
        sim.run_until(1);
    }

    void a_hold() {
        share(sim.hold(8));
        CHECK(tells("a+8 b+9"));
    }
    void an_acquire() {
        desk.set_servers(0);
        share(desk.acquire());
        desk.set_servers(1);
        CHECK(tells("a+1 b+1") && desk.server_stats().released == 2);
    }
    void a_use() {
        share(desk.use(3));
        CHECK(tells("a+3 b+6"));
    }
    void a_wait() {
        share(bell.wait(5));
        bell.notify_one();
        CHECK(tells("a+1 bT6"));
    }
    void a_wait_until() {
        share(bell.wait_until([this, own = name] { return own == name && sim.now() > 5; }, 5));
        CHECK(tells("aT5 b+6"));
    }
    void a_join() {
        const auto hold = sim.hold(4);
        share(sim.spawn(waiter('h', hold)).join());
        CHECK(tells("h+4 a+4 b+4"));
    }
    task<> fill() { co_await tank.put(5); }
    void a_get_of_an_amount() {
        share(tank.get(2));
        sim.spawn(fill());
        CHECK(tells("a+1 b+1") && tank.value() == 1);
    }
    void a_get_of_an_item() {
        share(shelf.get(3));
        CHECK(tells("aT3 bT4"));
    }
    task<> take_two() {
        for (int i = 0; i < 2; i++) {
            const auto item = co_await shelf.get();
            CHECK(item == name);
        }
    }
    void a_put_of_a_copy() {
        share(shelf.put(name));
        sim.spawn(take_two());
        CHECK(tells("a+0 b+1") && sim.processes() == 0);
    }

    void a_put_of_the_item_itself_succeeds_only_once() {
        std::string item = name;
        const auto put = shelf.put(std::move(item), 2);
        const auto filler = shelf.put(name);
        sim.spawn(waiter('f', filler));
        for (const char who : {'a', 'b'}) sim.spawn(waiter(who, put));
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [this] { sim.run(); }) && tells("f+0 aT2"));
        sim.spawn(waiter('c', put));
        sim.spawn(take_two());
        CHECK(tells("c+2") && sim.processes() == 0);
        sim.spawn(waiter('d', put));
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [this] { sim.run(); }) && shelf.size() == 0);
    }

    // Awaits its wait in place, as one that writes a log would.
    template <class Wait> struct Wrapper {
        Wait wait;
        bool await_ready() const { return false; }
        bool await_suspend(auto caller) { return wait.await_suspend(caller); }
        auto await_resume() { return wait.await_resume(); }
    };
    task<> twice(auto make) {
        Wrapper<decltype(make())> wrapper{make()};
        for (const char who : {'a', 'b'}) {
            const auto result = co_await wrapper;
            note(who, why_of(result));
        }
    }
    void a_wait_that_is_over_may_be_awaited_again() {
        sim.spawn(twice([this] { return bell.wait(1); }));
        CHECK(tells("aT1 bT2"));
        sim.spawn(twice([this] { return desk.use(2); }));
        CHECK(tells("a+4 b+6"));
        sim.spawn(twice([this] { return desk.acquire(); }));
        CHECK(tells("a+6 b+6") && desk.server_stats().released == 4);
    }

    task<> mover(char who, auto &wait) {
        const wake why = co_await std::move(wait);
        note(who, why);
    }
    void a_wait_that_is_awaited_through_a_move_is_not_shared() {
        auto hold = sim.hold(8);
        auto wait = bell.wait(9);
        for (const char who : {'a', 'b'}) sim.spawn(mover(who, hold));
        for (const char who : {'c', 'd'}) sim.spawn(mover(who, wait));
        int refusals = 0;
        while (refuses(NEXTEV_INVALID_ARGUMENT, [this] { sim.run(); })) refusals++;
        // Some compilers move it into a wait of its own.
        CHECK(refusals == 2 ? tells("a+8 cT9") : refusals == 0 && tells("a+8 b+8 cT9 dT9"));
    }

    struct Minutes {
        nextev::simulation<> &of;
        int count;
        auto operator co_await() const { return of.hold(60 * count); }
    };
    void an_awaitable_of_the_users_own_may_stand_for_a_wait() {
        share(Minutes{sim, 2});
        CHECK(tells("a+120 b+121"));
    }

    struct Park : std::suspend_always {
        std::coroutine_handle<> &parked;
        void await_suspend(std::coroutine_handle<> it) const { parked = it; }
    };
    task<> parker(std::coroutine_handle<> &parked) {
        const Park park{{}, parked};
        co_await park;
        note('p', co_await sim.hold(1));
    }
    void a_process_that_the_user_has_suspended_may_be_resumed_or_cancelled() {
        std::coroutine_handle<> first, second;
        sim.spawn(parker(first));
        const nextev::process doomed = sim.spawn(parker(second));
        sim.run();
        first.resume();
        CHECK(doomed.cancel() && tells("p+1") && sim.processes() == 0);
    }
    struct Peek : Park {
        bool await_suspend(std::coroutine_handle<> it) const {
            parked = it;
            return false;
        }
    };
    task<> caller_of_parked(std::coroutine_handle<> &own, std::coroutine_handle<> &callee) {
        const Peek peek{{{}, own}};
        co_await peek;
        co_await only_park(callee);
        note('c', co_await sim.hold(1));
    }
    task<> only_park(std::coroutine_handle<> &parked) {
        const Park park{{}, parked};
        co_await park;
    }
    void a_task_and_then_its_caller_may_be_resumed() {
        std::coroutine_handle<> caller, callee;
        sim.spawn(caller_of_parked(caller, callee));
        sim.run();
        callee.resume();
        caller.resume();
        CHECK(tells("c+1") && sim.processes() == 0);
    }
    void an_event_may_resume_it_under_a_hook() {
        std::coroutine_handle<> parked;
        sim.set_trace([](auto, const auto &) {});
        sim.spawn(parker(parked));
        sim.post(1, [&] { parked.resume(); });
        CHECK(tells("p+2"));
    }
};

int main() {
    for (const auto test :
         {&Cases::a_hold, &Cases::an_acquire, &Cases::a_use, &Cases::a_wait, &Cases::a_wait_until,
          &Cases::a_join, &Cases::a_get_of_an_amount, &Cases::a_get_of_an_item,
          &Cases::a_put_of_a_copy, &Cases::a_put_of_the_item_itself_succeeds_only_once,
          &Cases::a_wait_that_is_over_may_be_awaited_again,
          &Cases::an_event_may_resume_it_under_a_hook,
          &Cases::a_task_and_then_its_caller_may_be_resumed,
          &Cases::a_wait_that_is_awaited_through_a_move_is_not_shared,
          &Cases::an_awaitable_of_the_users_own_may_stand_for_a_wait,
          &Cases::a_process_that_the_user_has_suspended_may_be_resumed_or_cancelled})
        (Cases().*test)();
}
