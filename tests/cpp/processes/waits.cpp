// What each kind of wait does, and why it ends.
#include "story.hpp"

template <class Time> struct Cases : Story<Time> {
    using Story<Time>::sim, Story<Time>::note, Story<Time>::tells;
    using Options = nextev::acquire_options<Time>;
    nextev::servers<Time> desk{sim, 3};
    nextev::condition<Time> bell{sim};
    nextev::container<Time> tank{sim, 10, 4};
    nextev::store<std::unique_ptr<int>, Time> shelf{sim, 1};

    task<> job(char name, Time start, Options options, Time length) {
        if (start > 0) co_await sim.hold(start);
        const auto crew = co_await desk.acquire(options);
        note(name, crew.why());
        if (crew) note(name, co_await sim.hold(length));
    }
    template <class F> task<> once(char name, Time start, F make) {
        if (start > 0) co_await sim.hold(start);
        note(name, co_await make());
    }

    void a_strict_line_with_units_patience_and_a_limit() {
        desk.set_line_limit(2);
        sim.spawn(job('a', 0, {.units = 2}, 10)),
            sim.spawn(job('b', 1, {.units = 3, .patience = 4}, 1));
        sim.spawn(job('c', 2, {}, 1)), sim.spawn(job('d', 3, {}, 1));
        CHECK(tells("a+0 d/3 bT5 c+5 c+6 a+10"));
        CHECK(desk.line_stats().refused == 1 && desk.line_stats().withdrawn == 1);
        CHECK(desk.report("Desk").find("Desk") != std::string::npos);
    }

    void a_small_job_that_is_drawn_to_the_front_is_served() {
        desk = nextev::servers<Time>(sim, 4, nextev::discipline::random);
        sim.spawn(job('a', 0, {}, 100));
        sim.spawn(job('b', 1, {.units = 4}, 1));
        sim.spawn(job('c', 2, {}, 1));
        CHECK(tells("a+0 c+2 c+3 a+100 b+100 b+101"));
    }

    void preemption_takes_the_weakest_and_only_what_helps() {
        for (int rank = 0; rank < 3; rank++)
            sim.spawn(job(char('a' + rank), 0, {.priority = double(rank)}, 10));
        sim.spawn(job('x', 1, {.priority = 2, .units = 3, .patience = 1, .preempt = true}, 1));
        sim.spawn(job('y', 3, {.priority = 2, .units = 2, .preempt = true}, 1));
        CHECK(tells("a+0 b+0 c+0 xT2 y+3 aP3 bP3 y+4 c+10"));
        CHECK(desk.server_stats().preempted == 2 && desk.server_stats().released == 2);
    }

    void preemption_heeds_the_line_but_not_its_limit() {
        desk.set_line_limit(1);
        sim.spawn(job('a', 0, {.units = 3}, 10)), sim.spawn(job('w', 1, {.priority = 2}, 5));
        sim.spawn(job('x', 2, {.priority = 2, .preempt = true}, 1));
        sim.spawn(job('y', 3, {.priority = 3, .preempt = true}, 1));
        CHECK(tells("a+0 x/2 y+3 aP3 w+3 y+4 w+8"));
    }

    void shifts_let_holders_finish_and_breakdowns_do_not() {
        for (char name : {'a', 'b', 'c', 'd'}) sim.spawn(job(name, 0, {}, 10));
        sim.post(1, [this] { desk.set_servers(1); });
        sim.post(2, [this] { desk.break_down(1); });
        sim.post(3, [this] { desk.set_servers(2); });
        CHECK(tells("a+0 b+0 c+0 cP2 bP2 d+3 a+10 d+13"));
    }

    task<> told_in_turn(bool drops_guard) {
        auto crew = co_await desk.acquire();
        note('a', co_await bell.wait());
        if (drops_guard) crew.release();
        for (int i = 0; i < 4; i++) note('a', co_await tank.get(0));
    }
    void nothing_undoes_a_success_and_nothing_is_lost() {
        for (const bool drops_guard : {false, true}) {
            sim.reset(), desk.set_servers(3);
            sim.post(1, [this, it = sim.spawn(told_in_turn(drops_guard))] {
                bell.notify_one(), it.interrupt(), it.interrupt(), desk.break_down();
            });
            CHECK(tells(drops_guard ? "a+1 aI1 aI1 a+1 a+1" : "a+1 aP1 aI1 aI1 a+1"));
        }
    }

    void the_woken_run_behind_what_is_pending() {
        for (char name : {'a', 'b', 'c'}) sim.spawn(once(name, 0, [this] { return bell.wait(9); }));
        sim.post(1, [this] { CHECK(bell.waiting() == 3 && bell.notify_one()); });
        sim.post(1, [this] {
            note('e', wake::done), CHECK(bell.notify_all() == 2 && !bell.notify_one());
        });
        CHECK(tells("e+1 a+1 b+1 c+1") && sim.now() == 1 && bell.stats().observations == 3);
    }

    void a_container_serves_strictly_in_order() {
        sim.spawn(once('a', 0, [this] { return tank.get(6, 2); }));
        sim.spawn(once('b', 1, [this] { return tank.get(1); }));
        sim.spawn(once('c', 3, [this] { return tank.put(8); }));
        sim.spawn(once('d', 4, [this] { return tank.put(1); }));
        sim.spawn(once('e', 5, [this] { return tank.get(2); }));
        CHECK(tells("aT2 b+2 e+5 c+5 d+5") && tank.value() == 10);
        CHECK(tank.stats().mean == (4 * 2 + 3 * 3) / 5.0 && tank.get_stats().withdrawn == 1);
        CHECK(tank.put_stats().max_length == 2 &&
              tank.waiting_to_put() + tank.waiting_to_get() == 0);
    }

    task<> trade() {
        auto first = std::make_unique<int>(1), second = std::make_unique<int>(2);
        note('a', co_await shelf.put(std::move(first)));
        note('a', co_await shelf.put(std::move(second), 1));
        CHECK(!first && *second == 2 && shelf.size() == 1);
        const auto got = co_await shelf.get();
        const auto none = co_await shelf.get(std::optional<Time>(2));
        CHECK(**got == 1 && !none);
        note('a', got.why()), note('a', none.why());
    }
    void a_failed_put_leaves_its_item() { sim.spawn(trade()), CHECK(tells("a+0 aT1 a+3 aT3")); }

    void joining() {
        const auto slow = sim.spawn(job('s', 0, {}, 5)), doomed = sim.spawn(job('d', 9, {}, 1));
        sim.spawn(once('a', 0, [=] { return slow.join(2); }));
        sim.spawn(once('b', 0, [=] { return slow.join(); }));
        sim.spawn(once('c', 0, [=] { return doomed.join(); }));
        sim.spawn(once('e', 7, [=] { return slow.join(); }));
        sim.post(3, [=] { CHECK(doomed.cancel() && !doomed.cancel() && !doomed.interrupt()); });
        CHECK(tells("s+0 aT2 c/3 s+5 b+5 e+7") && slow.done());
    }

    template <class F> void is_refused(nextev_status status, F make) {
        const auto it = sim.spawn(once('a', 0, make));
        CHECK(refuses(status, [this] { sim.run(); }) && it.done() && tells(""));
    }
    void mistakes_are_refused() {
        nextev::simulation<Time> other;
        nextev::condition<Time> foreign(other);
        is_refused(NEXTEV_TIME_IN_PAST, [this] { return sim.hold(-1); });
        is_refused(NEXTEV_INVALID_TIME, [this] { return sim.hold(NAN); });
        is_refused(NEXTEV_TIME_IN_PAST, [this] { return tank.get(1, -1); });
        for (const double amount : {11.0, -1.0, double(NAN)}) {
            is_refused(NEXTEV_INVALID_ARGUMENT, [=, this] { return tank.get(amount); });
            is_refused(NEXTEV_INVALID_ARGUMENT, [=, this] { return tank.put(amount); });
        }
        is_refused(NEXTEV_INVALID_ARGUMENT, [&] { return other.hold(1); });
        is_refused(NEXTEV_INVALID_ARGUMENT, [&] { return foreign.wait(); });
        is_refused(NEXTEV_INVALID_ARGUMENT, [] { return task<wake>(); });
        for (const Options &options :
             {Options{.units = 0}, Options{.units = -1}, Options{.priority = NAN}})
            sim.spawn(job('a', 0, options, 1)),
                CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [this] { sim.run(); }));
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [this] { sim.spawn(task<>()); }));
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [this] { nextev::container<Time>(sim, 1, 2); }));
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [this] { nextev::store<int, Time>(sim, 0); }));
        CHECK(tank.value() == 4 && tank.get_stats().observations == 0 && desk.busy() == 0);
    }

    void a_run_may_end_with_processes_blocked() {
        sim.spawn(once('a', 1, [this] { return bell.wait(std::numeric_limits<Time>::max()); }));
        sim.spawn(once('b', 0, [this] { return tank.get(5); }));
        sim.run_until(0);
        CHECK(sim.processes() == 2 && sim.blocked() == 1);
        sim.run_until(1);
        CHECK(sim.blocked() == 2);
    }
};

template <class Time> static void run_all() {
    using All = Cases<Time>;
    for (const auto test :
         {&All::a_strict_line_with_units_patience_and_a_limit,
          &All::a_small_job_that_is_drawn_to_the_front_is_served,
          &All::preemption_takes_the_weakest_and_only_what_helps,
          &All::preemption_heeds_the_line_but_not_its_limit,
          &All::shifts_let_holders_finish_and_breakdowns_do_not,
          &All::nothing_undoes_a_success_and_nothing_is_lost,
          &All::the_woken_run_behind_what_is_pending, &All::a_container_serves_strictly_in_order,
          &All::a_failed_put_leaves_its_item, &All::joining, &All::mistakes_are_refused,
          &All::a_run_may_end_with_processes_blocked})
        (All().*test)();
}

int main() { run_all<double>(), run_all<int64_t>(); }
