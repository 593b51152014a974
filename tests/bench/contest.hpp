// Timing contenders in turns, and printing the results as Markdown.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

// Does so many operations, and returns a digest of the order of everything so far.
using Turn = std::function<uint64_t(uint64_t)>;

struct Contender {
    std::string name;
    Turn turn;
    bool baseline = false; // if not, it is nextev in some form
    bool stable = true;
    double ns = 0;
};

template <class F> double nanoseconds(F &&work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
        .count();
}

// With BENCH_QUICK set, sizes are cut so that the tests can check digests in seconds.
inline uint64_t scaled(uint64_t count) {
    return std::getenv("BENCH_QUICK") ? std::min<uint64_t>(count, 3000) : count;
}

// glibc merges small freed blocks at the next large request, which would charge one contender for
// the nodes that another has freed.
inline void settle_allocator() {
    void *volatile block = std::malloc(1 << 16);
    std::free(block);
}

// Short turns spread this machine's changes of speed evenly. The figure is the mean over all
// turns, since a median would leave out the calendar's rare large splits.
inline void compete(std::vector<Contender> &all, uint64_t warm_up, uint64_t operations,
                    int turns = 20) {
    const uint64_t each = operations / turns;
    for (int turn = -1; turn < turns; turn++) {
        uint64_t first = 0;
        for (Contender &contender : all) {
            uint64_t digest = 0;
            settle_allocator();
            const double ns =
                nanoseconds([&] { digest = contender.turn(turn < 0 ? warm_up : each); });
            if (turn >= 0) contender.ns += ns / double(each * turns);
            if (&contender == &all[0]) first = digest;
            if (contender.stable && digest != first)
                throw std::runtime_error(contender.name + " ran events in another order");
        }
    }
}

inline double best_baseline(const std::vector<Contender> &all) {
    double best = 1e300;
    for (const Contender &contender : all)
        if (contender.baseline) best = std::min(best, contender.ns);
    return best;
}

// Prints a line of the present table, starting one if the contenders have changed.
inline void print_row(const std::string &work, uint64_t pending,
                      const std::vector<Contender> &all) {
    static std::string present;
    std::string heading = "\n| Work | Pending |", rule = "\n|---|--:|";
    for (const Contender &contender : all) heading += " " + contender.name + " |", rule += "--:|";
    const bool has_earlier = all.back().name == "earlier";
    heading += has_earlier ? " Times faster | Than earlier |" : " Times faster |";
    heading += rule + (has_earlier ? "--:|--:|" : "--:|");
    if (heading != present) std::puts((present = heading).c_str());
    std::printf("| %s | %llu |", work.c_str(), (unsigned long long)pending);
    for (const Contender &contender : all) std::printf(" %.1f |", contender.ns);
    std::printf(" %.2f |", best_baseline(all) / all[0].ns);
    if (has_earlier) std::printf(" %.2f |", all.back().ns / all[0].ns);
    std::puts("");
    std::fflush(stdout);
}
