// Every way in which a process, or what it waits on, can end.
#include "story.hpp"

struct Cases : Story<int64_t> {
    nextev::servers<> desk{sim, 1};
    nextev::container<> tank{sim, 10, 4};
    nextev::store<Tracked<8>> shelf{sim};
    nextev::process self;

    task<> job(char name, bool fails = false) {
        const Tracked<8> local;
        const auto crew = co_await desk.acquire();
        note(name, co_await sim.hold(5));
        if (fails) throw '!';
    }
    task<int> nest(int depth, bool waits) {
        if (depth == 0 && waits) co_await job('n', true);
        if (depth == 0) co_return 0;
        co_return 1 + co_await nest(depth - 1, waits);
    }

    task<> catcher() {
        try {
            co_await nest(3, true);
        } catch (char) {
            note('c', wake::done);
        }
    }
    void an_exception_goes_to_the_caller_and_then_out_of_the_run() {
        sim.spawn(catcher()), sim.spawn(job('a', true)), sim.spawn(job('b'));
        CHECK(throws([this] { sim.run(); }) && sim.now() == 10 && sim.processes() == 1);
        CHECK(tells("n+5 c+5 a+10 b+15"));
    }

    task<> loop() {
        int sum = 0;
        for (int i = 0; i < 1'000'000; i++) sum += co_await nest(1, false);
        CHECK(sum == 1'000'000 && co_await nest(200'000, false) == 200'000);
        co_await nest(200'000, true);
    }
    void tasks_need_no_stack() {
        const auto it = sim.spawn(loop());
        sim.run_until(1);
        CHECK(desk.busy() == 1 && it.cancel() && desk.busy() == 0 && sim.empty());
    }

    void a_grant_that_was_never_seen_is_given_back() {
        const auto first = sim.spawn(job('a')), second = sim.spawn(job('b'));
        sim.spawn(job('c'));
        sim.post(1, [=] { first.cancel(), second.cancel(); });
        CHECK(tells("c+6"));
    }

    task<> quitter() {
        const auto crew = co_await desk.acquire();
        CHECK(self.cancel() && self.done() && crew);
        note('q', wake::done);
        note('q', co_await tank.get(1));
    }
    void a_process_that_cancels_itself_ends_at_its_next_wait() {
        self = sim.spawn(quitter()), sim.spawn(job('a'));
        CHECK(tells("q+0 a+5") && tank.value() == 4);
    }

    task<> hoarder() {
        co_await tank.put(3);
        co_await shelf.put({});
        const nextev::detail::at_exit meddle(
            [this] { sim.spawn(job('z')), sim.post_in(1, [] {}); });
        co_await tank.get(9);
    }
    void a_reset_starts_afresh() {
        for (const int64_t start : {0, -7}) {
            const auto it = sim.spawn(hoarder());
            sim.spawn(job('a')), sim.spawn(job('b'));
            sim.run_until(2), sim.spawn(job('c'));
            CHECK(tank.value() == 7 && shelf.size() == 1 && desk.waiting() == 1);
            static_cast<nextev::calendar<> &>(sim).reset_to(start);
            CHECK(it.done() && sim.processes() == 0 && sim.empty() && alive.empty());
            CHECK(tank.value() == 4 && tank.stats().max == 4 && tank.get_stats().withdrawn == 0);
            CHECK(shelf.size() + desk.busy() + desk.waiting() + desk.server_stats().released == 0);
            sim.reset();
        }
    }

    void cancelling_its_event_destroys_a_process() {
        const auto first = sim.spawn(job('a'));
        sim.spawn(job('b')), sim.run_until(1), sim.cancel_all();
        CHECK(first.done() && tells("b+6"));
    }

    void a_wait_on_something_destroyed_is_refused() {
        const auto wait = [this](auto &at, char name, auto make) -> task<> {
            note(name, co_await make(at));
        };
        auto bell = std::make_unique<nextev::condition<>>(sim);
        auto vat = std::make_unique<nextev::container<>>(sim);
        auto crew = std::make_unique<nextev::servers<>>(sim, 1);
        const auto use = [](auto &at) -> task<wake> {
            const auto held = co_await at->acquire();
            const nextev::guard more = co_await at->acquire();
            co_return more.why();
        };
        const auto dawdle = [this](auto &at) -> task<wake> {
            auto late = at->wait();
            co_await sim.hold(2);
            co_return co_await late;
        };
        sim.spawn(wait(bell, 'c', [](auto &at) { return at->wait(9); }));
        sim.spawn(wait(vat, 'g', [](auto &at) { return at->get(1); }));
        sim.spawn(wait(crew, 's', use)), sim.spawn(wait(bell, 'l', dawdle));
        sim.post(1, [&] { bell = nullptr, vat = nullptr, crew = nullptr; });
        CHECK(tells("c/1 g/1 s/1 l/2"));
    }

    void a_hook_that_throws_loses_only_the_event_in_hand() {
        sim.spawn(job('a')), sim.spawn(job('b'));
        sim.set_trace([](nextev::action what, const auto &event) {
            if (what == nextev::action::run && event.time == 5 && alive.size() == 2) throw '!';
        });
        CHECK(throws([this] { sim.run(); }) && tells("b+10"));
    }
};

static task<> wrecker(std::unique_ptr<Cases> &all) {
    const auto crew = co_await all->desk.acquire();
    auto never = all->sim.hold(1);
    all->sim.spawn(all->job('a'));
    all = nullptr;
    co_await never;
    CHECK(false);
}

static void a_process_may_destroy_its_model() {
    auto all = std::make_unique<Cases>();
    const auto it = all->sim.spawn(wrecker(all));
    CHECK(all->sim.run() == outcome::stopped && it.done() && !it.interrupt());
}

static task<> keep(nextev::servers<> &desk, nextev::guard &kept) { kept = co_await desk.acquire(); }

static void servers_and_guards_may_outlive_the_simulation() {
    std::optional<nextev::simulation<>> sim(std::in_place);
    nextev::servers<> desk(*sim, 1);
    nextev::guard kept, never;
    sim->spawn(keep(desk, kept)), sim->spawn(keep(desk, never)), sim->run();
    nextev::servers<> moved = std::move(desk);
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { desk.set_servers(2); }) && desk.busy() == 0);
    sim.reset();
    CHECK(kept && !never && moved.busy() == 1 && moved.waiting() == 0);
    kept.release();
    CHECK(moved.busy() == 0);
}

int main() {
    for (const auto test :
         {&Cases::an_exception_goes_to_the_caller_and_then_out_of_the_run,
          &Cases::tasks_need_no_stack, &Cases::a_grant_that_was_never_seen_is_given_back,
          &Cases::a_process_that_cancels_itself_ends_at_its_next_wait,
          &Cases::a_reset_starts_afresh, &Cases::cancelling_its_event_destroys_a_process,
          &Cases::a_wait_on_something_destroyed_is_refused,
          &Cases::a_hook_that_throws_loses_only_the_event_in_hand})
        (Cases().*test)(), CHECK(alive.empty());
    a_process_may_destroy_its_model();
    servers_and_guards_may_outlive_the_simulation();
    CHECK(alive.empty());
}
