// Seeded scripts on nextev and on a naive model, which must agree after every event.
#include "../helpers.hpp"
#include "naive.hpp"
#include <nextev/process.hpp>

using nextev::task, nextev::wake;

template <class Time> struct Real {
    const Script &script;
    std::string log;
    nextev::simulation<Time> sim;
    nextev::servers<Time> servers[2] = {
        {sim, Script::servers_at_first, nextev::discipline(script.disciplines[0])},
        {sim, Script::servers_at_first, nextev::discipline(script.disciplines[1])}};
    nextev::container<Time> tank{sim, Script::capacities[0]};
    nextev::store<int, Time> shelf{sim, Script::capacities[1]};
    nextev::condition<Time> bell{sim};
    nextev::guard shared_guards[Script::guards];
    std::vector<nextev::process> processes;

    explicit Real(const Script &played) : script(played) {
        if (script.watches[0]) bell.watch(servers[0]);
        if (script.watches[1]) bell.watch(servers[1]);
        if (script.watches[2]) bell.watch(tank);
        if (script.watches[3]) bell.watch(shelf);
        for (int number = 0; number < int(script.lives.size()); number++)
            processes.push_back(sim.spawn(live(number)));
    }

    Sight sight() const {
        Sight it{};
        for (int at = 0; at < 2; at++) {
            it.idle[at] = int64_t(servers[at].idle());
            it.waiting[at] = int64_t(servers[at].waiting());
        }
        it.amounts[0] = int64_t(tank.value());
        it.amounts[1] = int64_t(shelf.size());
        it.now = int64_t(sim.now());
        return it;
    }

    task<> live(int number) {
        nextev::guard own;
        for (const Step &step : script.lives[size_t(number)]) {
            nextev::guard &guard = step.guard == 0 ? own : shared_guards[step.guard];
            if (step.is_wait()) {
                co_await wait(number, step, guard);
            } else {
                const int64_t answer = act(step, guard);
                log += words({number, int(step.what), answer});
            }
        }
    }

    task<> wait(int number, const Step &step, nextev::guard &guard) {
        const nextev::acquire_options<Time> options{.priority = double(step.priority),
                                                    .units = step.amount,
                                                    .patience = step.patience,
                                                    .preempt = step.preempts};
        wake why = wake::done;
        std::string more;
        if (step.what == Do::hold) {
            why = co_await sim.hold(step.length);
        } else if (step.what == Do::use) {
            const auto visit = co_await servers[step.at].use(step.length, options);
            why = visit.why();
            more = words({int64_t(visit.waited()), int64_t(visit.left())});
        } else if (step.what == Do::acquire) {
            nextev::guard got = co_await servers[step.at].acquire(options);
            why = got.why();
            guard = std::move(got);
        } else if (step.what == Do::wait) {
            why = co_await bell.wait(step.patience);
        } else if (step.what == Do::wait_until) {
            const auto test = [this, &step] { return sight().passes(step.test); };
            why = co_await bell.wait_until(test, step.patience);
            CHECK(why != wake::done || test());
        } else if (step.what == Do::join) {
            const nextev::process &other = processes[size_t(step.other)];
            const auto joining = step.patience ? other.join(*step.patience) : other.join();
            why = co_await joining;
        } else if (step.at == 0) {
            const auto transfer = step.what == Do::get ? tank.get(step.amount, step.patience)
                                                       : tank.put(step.amount, step.patience);
            why = co_await transfer;
        } else if (step.what == Do::put) {
            why = co_await shelf.put(number, step.patience);
        } else {
            const auto item = co_await shelf.get(step.patience);
            why = item.why();
            more = words({item.value_or(-1)});
        }
        log += words({number, int(step.what), int(why)}) + more;
    }

    int64_t act(const Step &step, nextev::guard &guard) {
        const nextev::process &other = processes[size_t(step.other)];
        nextev::servers<Time> &at = servers[step.at];
        if (step.what == Do::take_over)
            return !refuses(NEXTEV_INVALID_ARGUMENT, [&] { guard.take_over(); });
        if (step.what == Do::notify_one) return bell.notify_one();
        if (step.what == Do::notify_all) return int64_t(bell.notify_all());
        if (step.what == Do::interrupt) return other.interrupt();
        if (step.what == Do::cancel) return other.cancel();
        if (step.what == Do::set_priority) return at.set_priority(other, step.priority);
        if (step.what == Do::release) guard.release();
        if (step.what == Do::set_servers) at.set_servers(1 + step.length);
        if (step.what == Do::break_down) at.break_down(step.priority);
        if (step.what == Do::set_line_limit) at.set_line_limit(step.length);
        if (step.what == Do::reset_stats) sim.reset_stats();
        return 0;
    }

    static std::string describe(const nextev::queue_stats &it) {
        return words({int64_t(it.length), int64_t(it.observations), int64_t(it.withdrawn),
                      int64_t(it.refused), int64_t(it.max_length)});
    }
    std::string state() const {
        CHECK(sim.report_waits().empty() == (sim.blocked() == 0));
        std::string text = words({int64_t(sim.now()), int64_t(sim.size()), int64_t(sim.processes()),
                                  int64_t(sim.blocked())});
        for (const nextev::servers<Time> &it : servers) {
            const nextev::resource_stats stats = it.server_stats();
            text += words({int64_t(it.on_duty()), int64_t(it.busy()), int64_t(stats.released),
                           int64_t(stats.preempted)});
            text += describe(it.line_stats());
        }
        text += words({int64_t(tank.value())});
        text += describe(tank.get_stats()) + describe(tank.put_stats());
        text += words({int64_t(shelf.size())});
        text += describe(shelf.get_stats()) + describe(shelf.put_stats());
        return text + describe(bell.stats());
    }
};

template <class Time> static void play(unsigned seed, const Script &script, Naive &naive) {
    Real<Time> real(script);
    // A hook has posts wait in a queue, which must not change their order.
    if (seed % 4 >= 2) real.sim.set_trace([](auto, const auto &) {});
    while (naive.step()) {
        CHECK(real.sim.step());
        const std::string expected = std::exchange(naive.log, {}) + naive.state();
        const std::string told = std::exchange(real.log, {}) + real.state();
        if (told != expected)
            fprintf(stderr, "seed %u\nexpected:\n%stold:\n%s", seed, expected.c_str(),
                    told.c_str());
        CHECK(told == expected);
    }
    CHECK(real.sim.empty());
}

int main(int count, char **arguments) {
    const int seeds = count > 1 ? atoi(arguments[1]) : 300;
    int reached[4] = {};
    for (unsigned seed = 0; seed < unsigned(seeds); seed++) {
        const Script script(seed);
        Naive naive(script);
        if (seed % 2)
            play<double>(seed, script, naive);
        else
            play<int64_t>(seed, script, naive);
        reached[0] += naive.requeues;
        reached[1] += naive.victims_with_no_work;
        reached[2] += naive.late_preemptions;
        reached[3] += naive.tests_passed_in_rounds;
    }
    for (const int times : reached) CHECK(times > seeds / 5);
}
