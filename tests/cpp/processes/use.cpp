// The corners of use, take_over and set_priority that the seeded scripts do not reach.
#include "story.hpp"

struct Cases : Story<double> {
    nextev::servers<double> machine{sim, 1};
    nextev::use_result<double> result;

    task<> job(double length, nextev::acquire_options<double> options = {}) {
        result = co_await machine.use(length, options);
        note('j', result.why());
    }

    // 0.1 + 0.2 is just after 0.3.
    void a_job_that_ends_with_the_shift_ends_that_day() {
        sim.post(0.1, [this] { sim.spawn(job(0.2)); });
        sim.post(0.3, [this] { machine.break_down(); });
        sim.post(24, [this] { machine.set_servers(1); });
        CHECK(tells("j+0") && result.left() == 0 && result.waited() == 0);
        CHECK(machine.server_stats().preempted == 0 && machine.server_stats().released == 1);
    }
    void a_millionth_of_a_job_is_still_work() {
        sim.spawn(job(1));
        sim.post(1 - 1e-6, [this] { machine.break_down(); });
        sim.post(24, [this] { machine.set_servers(1); });
        CHECK(tells("j+24") && machine.server_stats().preempted == 1);
    }
    void a_short_job_late_in_the_run_is_done_when_its_timer_is_due() {
        sim.reset_to(1e9);
        sim.post_in(1e-3, [this] { machine.break_down(); });
        sim.spawn(job(1e-3));
        sim.run();
        CHECK(result && sim.processes() == 0);
    }
    task<> long_job() { result = co_await machine.use(1e308); }
    void work_that_would_outlast_the_clock_ends_with_it() {
        sim.spawn(long_job());
        sim.spawn(long_job());
        sim.set_trace([](auto, const auto &) {});
        sim.run_until(1e308);
        CHECK(sim.peek()->time == DBL_MAX && result);
        sim.run();
        CHECK(result.why() == wake::refused && result.left() == 1e308 - (DBL_MAX - 1e308));
    }

    void mistakes_are_refused() {
        const auto is_refused = [this](nextev_status status, task<> body) {
            sim.spawn(std::move(body));
            return refuses(status, [this] { sim.run(); }) && machine.busy() == 0;
        };
        CHECK(is_refused(NEXTEV_TIME_IN_PAST, job(-1)));
        CHECK(is_refused(NEXTEV_INVALID_TIME, job(NAN)));
        CHECK(is_refused(NEXTEV_INVALID_TIME, job(INFINITY)));
        CHECK(is_refused(NEXTEV_TIME_IN_PAST, job(1, {.patience = -1})));
        CHECK(is_refused(NEXTEV_INVALID_ARGUMENT, job(1, {.units = 0})));
        CHECK(is_refused(NEXTEV_INVALID_ARGUMENT, job(1, {.priority = NAN})));
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [this] { machine.set_priority({}, NAN); }));
        CHECK(!machine.set_priority({}, 1));
    }

    void destroying_the_servers_refuses_those_who_work_and_wait() {
        sim.spawn(job(10));
        sim.run_until(4);
        machine = nextev::servers<double>(sim, 0);
        CHECK(tells("j/4") && result.left() == 6 && result.waited() == 0);
        sim.spawn(job(10));
        sim.run_until(7);
        machine = nextev::servers<double>(sim, 0);
        CHECK(tells("j/7") && result.left() == 10 && result.waited() == 3);
    }

    void cancelling_its_timer_destroys_the_process_and_frees_the_server() {
        const nextev::process first = sim.spawn(job(10));
        sim.spawn(job(2));
        sim.run_until(1);
        sim.cancel_all();
        CHECK(first.done() && tells("j+3"));
    }

    // An int is a priority too.
    task<> urgent(int priority) {
        const auto visit = co_await machine.use(1, {.priority = priority, .preempt = true});
        note('u', visit.why());
    }
    task<> patient(int priority) {
        const auto guard = co_await machine.acquire({.priority = priority});
        note('p', guard.why());
    }
    void a_preemptor_is_never_in_line() {
        machine.set_line_limit(1);
        sim.spawn(keep());
        sim.spawn(patient(0));
        sim.spawn(urgent(1));
        CHECK(tells("u+1 p+1") && machine.line_stats().max_length == 1);
    }

    nextev::guard kept;
    task<> keep() { kept = co_await machine.acquire(); }
    task<> take_over(nextev::guard &it) {
        it.take_over();
        note('t', co_await sim.hold(1));
    }
    void take_over_needs_a_process_and_a_guard_that_has_held() {
        sim.spawn(keep());
        sim.run();
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [this] { kept.take_over(); }));
        sim.post_in(0, [this] { kept.take_over(); });
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [this] { sim.run(); }));
        nextev::guard empty;
        sim.spawn(take_over(empty));
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [this] { sim.run(); }));
        nextev::simulation<double> other;
        other.spawn(take_over(kept));
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { other.run(); }));

        machine.break_down();
        sim.spawn(take_over(kept));
        CHECK(tells("tP0"));
        kept.release();
        sim.spawn(take_over(kept));
        CHECK(tells("t+1"));
        machine = nextev::servers<double>(sim, 1);
        sim.spawn(take_over(kept));
        CHECK(tells("t+2"));
    }
};

int main() {
    for (const auto test :
         {&Cases::a_job_that_ends_with_the_shift_ends_that_day,
          &Cases::a_millionth_of_a_job_is_still_work,
          &Cases::a_short_job_late_in_the_run_is_done_when_its_timer_is_due,
          &Cases::work_that_would_outlast_the_clock_ends_with_it, &Cases::mistakes_are_refused,
          &Cases::destroying_the_servers_refuses_those_who_work_and_wait,
          &Cases::cancelling_its_timer_destroys_the_process_and_frees_the_server,
          &Cases::a_preemptor_is_never_in_line,
          &Cases::take_over_needs_a_process_and_a_guard_that_has_held})
        (Cases().*test)();
}
