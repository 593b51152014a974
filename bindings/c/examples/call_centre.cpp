// The study of call_centre.c, with the same output.
#define NEXTEV_STRICT
#include <cstdio>
#include <nextev/experiment.hpp>

constexpr int agent_count = 5;
constexpr int lines = 8;
constexpr int replications = 10;
constexpr int warm_up = 1000;
constexpr int end = 101000;
constexpr double mean_gap = 1;
constexpr double mean_talk = 4;
constexpr double mean_patience = 10;
constexpr double urgent_share = 0.2;
constexpr double target = 0.5;

struct Call {
    bool urgent;
    double talk_left;
    double talk_ends = 0;
    nextev::token timer{}; // its patience while it waits, and then the end of its talk
};

struct Centre {
    const bool plain;
    nextev::replication &run;
    nextev::tally *const waits; // of ordinary and of urgent calls, in all replications
    nextev::random_stream &gaps = run.stream("gaps");
    nextev::random_stream &urgency = run.stream("urgency");
    nextev::random_stream &talks = run.stream("talks");
    nextev::random_stream &patience = run.stream("patience");
    std::size_t offered = 0;
    nextev::calendar<double> calendar{};
    nextev::resource<Call *> agents{calendar, agent_count};

    void answer(Call *call, double waited, bool resumed) {
        if (!resumed && calendar.now() >= warm_up) waits[call->urgent].add(waited);
        calendar.cancel(call->timer);
        call->talk_ends = calendar.now() + call->talk_left;
        call->timer = calendar.post(call->talk_ends, [this, call] {
            agents.release(call);
            delete call;
            while (const auto next = agents.serve_next())
                answer(next->entity, next->waited, next->resumed);
        });
    }

    void ring() {
        calendar.post_in(gaps.exponential(mean_gap), [this] { ring(); });
        offered++;
        const bool urgent = !plain && urgency.uniform(0, 1) < urgent_share;
        Call *call = new Call{urgent, talks.exponential(mean_talk)};
        // Drawn even if it is not needed, so that each caller has the same in any scenario.
        const double limit = patience.exponential(mean_patience);
        if (const auto victim = agents.preempt(call, call->urgent)) {
            (*victim)->talk_left = (*victim)->talk_ends - calendar.now();
            calendar.cancel((*victim)->timer);
            answer(call, 0, false);
            return;
        }
        const nextev::admission admission = agents.request(call, call->urgent);
        if (admission == nextev::admission::refused)
            delete call;
        else if (admission == nextev::admission::granted)
            answer(call, 0, false);
        else if (!plain)
            call->timer = calendar.post_in(limit, [this, call] {
                agents.withdraw(call);
                delete call;
            });
    }

    void run_and_report() {
        if (!plain) agents.set_line_limit(lines);
        calendar.post(0, [this] { ring(); });
        calendar.run_until(warm_up);
        agents.reset_stats();
        const std::size_t at_start = agents.busy() + agents.waiting();
        offered = 0;
        calendar.run_until(end);
        const nextev::queue_stats line = agents.line_stats();
        const nextev::resource_stats use = agents.server_stats();
        std::printf("%scalls: %zu at the start, %zu offered; %zu served, %zu gave up, %zu refused, "
                    "%zu at the end; %zu preemptions\n\n",
                    agents.report("Agents").c_str(), at_start, offered, size_t(use.released),
                    size_t(line.withdrawn), size_t(line.refused), agents.busy() + agents.waiting(),
                    size_t(use.preempted));
        for (Call *call : agents.entities()) delete call;
        run.record("mean wait", line.mean_wait);
    }
};

int main(int argc, char **argv) {
    const bool plain = argc == 2 && argv[1] == std::string("--plain");
    if (argc > 1 && !plain) {
        std::fputs("usage: call_centre [--plain]\n", stderr);
        return 1;
    }
    nextev::tally waits[2];
    nextev::experiment_options options;
    options.count = replications;
    // The replications print, and share the tallies, so they must take turns.
    options.threads = 1;
    const nextev::results all = nextev::replicate(options, [&](nextev::replication &run) {
        Centre{plain, run, waits}.run_and_report();
    });
    for (int urgent = 0; urgent <= !plain; urgent++)
        std::printf(
            "%s calls: 90th percentile of the wait %.2f, share answered within %.1f minutes %.3f\n",
            urgent ? "urgent" : "ordinary", waits[urgent].quantile(0.9), target,
            waits[urgent].share_at_most(target));
    std::printf("mean wait: %.4f +- %.4f at 95%%\n", all.mean("mean wait"),
                all.half_width("mean wait"));
}
