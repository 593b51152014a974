// Random streams beside <random>, and an experiment on one thread and on two.
#pragma once

#include "contest.hpp"
#include <nextev/experiment.hpp>
#include <nextev/process.hpp>
#include <random>

// `draw` has its generator. The sum keeps the compiler from leaving the values out.
template <class Draw> Turn summing(Draw draw) {
    return [state = std::make_shared<Draw>(std::move(draw))](uint64_t count) {
        double sum = 0;
        while (count--) sum += (*state)();
        return uint64_t(int64_t(sum));
    };
}

// The standard distribution is made once, so that it has its parameters worked out beforehand.
template <class Draw, class Standard>
void race_variate(const std::string &name, Draw draw, Standard standard) {
    const auto ours =
        summing([draw, it = nextev::random_stream(0, 0, 0)]() mutable { return draw(it); });
    const auto theirs =
        summing([standard, it = std::mt19937_64()]() mutable { return standard(it); });
    steady(name, 0, {{"nextev", ours}, {"<random>", theirs, true, false}});
}

inline void variates() {
    using stream = nextev::random_stream;
    race_variate(
        "Exponential", [](stream &it) { return it.exponential(2); },
        std::exponential_distribution<>(0.5));
    race_variate(
        "Normal", [](stream &it) { return it.normal(3, 2); }, std::normal_distribution<>(3, 2));
    race_variate(
        "Gamma", [](stream &it) { return it.gamma(3, 2); }, std::gamma_distribution<>(3, 2));
    race_variate(
        "Lognormal", [](stream &it) { return it.lognormal(3, 2); },
        std::lognormal_distribution<>(0.915, 0.606));
}

struct ReplicatedBank {
    nextev::simulation<double> sim;
    nextev::servers<double> tellers{sim, 2};

    nextev::task<> customer(double need) { co_await tellers.use(need); }
    nextev::task<> door(nextev::random_stream &gaps, nextev::random_stream &needs) {
        for (;;) {
            co_await sim.hold(gaps.exponential(1.25));
            sim.spawn(customer(needs.exponential(2)));
        }
    }
    // About a thousand customers.
    static void run(nextev::replication &run) {
        ReplicatedBank bank;
        bank.sim.spawn(bank.door(run.stream("gaps"), run.stream("needs")));
        bank.sim.run_until(1250);
        run.record("wait", bank.tellers.line_stats().mean_wait);
    }
};

inline uint64_t digest_of(const nextev::results &all, uint64_t digest = 0) {
    for (const double wait : all.values("wait")) absorb(digest, std::bit_cast<uint64_t>(wait));
    return digest;
}

// Two threads that share nothing show what the machine's second core is worth.
inline uint64_t in_two_halves(uint64_t count) {
    const auto part = [](uint64_t first, uint64_t end) {
        return nextev::replicate({.count = end - first, .first = first, .threads = 1},
                                 ReplicatedBank::run);
    };
    if (count < 2) return digest_of(part(0, count));
    nextev::results second;
    std::thread other([&] { second = part(count / 2, count); });
    const nextev::results first = part(0, count / 2);
    other.join();
    return digest_of(second, digest_of(first));
}

inline void experiments() {
    const auto on = [](int threads) -> Turn {
        return [threads](uint64_t count) {
            return digest_of(
                nextev::replicate({.count = count, .threads = threads}, ReplicatedBank::run));
        };
    };
    std::vector<Contender> all{
        {"two threads", on(2)}, {"one thread", on(1), true}, {"two halves by hand", in_two_halves}};
    compete(all, 20, scaled(200'000) / 10);
    print_row("A replication of 1,000 customers", 0, all);

    // It shows that the time for each does not grow with their number.
    for (const uint64_t count : {scaled(100'000), scaled(1'000'000)}) {
        const auto go_on = [](const nextev::results &it) { return !(it.half_width("x") == 0); };
        const auto model = [](nextev::replication &run) {
            run.record("x", run.stream("x").uniform(0, 1));
        };
        const double ns =
            nanoseconds([&] { nextev::replicate({.count = count, .go_on = go_on}, model); });
        print_row("An empty replication, with an interval after each", count,
                  {{"nextev", {}, false, true, ns / double(count)}});
    }
}
