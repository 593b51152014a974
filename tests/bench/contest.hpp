// Timing contenders in turns, and printing the results as Markdown.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <malloc.h>
#include <set>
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

// 0 if there is none.
inline double best_baseline(const std::vector<Contender> &all) {
    double best = 0;
    for (const Contender &contender : all)
        if (contender.baseline && (best == 0 || contender.ns < best)) best = contender.ns;
    return best;
}

// Prints a line of the present table, starting one if the contenders have changed.
inline void print_row(const std::string &work, uint64_t pending,
                      const std::vector<Contender> &all) {
    std::vector<std::pair<std::string, double>> ratios;
    if (best_baseline(all) > 0) ratios.emplace_back("Times faster", best_baseline(all) / all[0].ns);
    if (all.back().name == "earlier")
        ratios.emplace_back("Than earlier", all.back().ns / all[0].ns);

    std::string heading = "\n| Work | Pending |";
    for (const Contender &contender : all) heading += " " + contender.name + " |";
    for (const auto &ratio : ratios) heading += " " + ratio.first + " |";
    heading += "\n|---|--:|";
    for (size_t column = 0; column < all.size() + ratios.size(); column++) heading += "--:|";
    static std::string present;
    if (heading != present) std::puts(heading.c_str());
    present = heading;

    std::printf("| %s | %llu |", work.c_str(), (unsigned long long)pending);
    for (const Contender &contender : all) std::printf(" %.1f |", contender.ns);
    for (const auto &ratio : ratios) std::printf(" %.2f |", ratio.second);
    std::puts("");
    std::fflush(stdout);
}

// Long enough to span the ladder's renewals.
inline std::vector<Contender> steady(const std::string &work, uint64_t pending,
                                     std::vector<Contender> all) {
    const uint64_t operations = std::clamp<uint64_t>(6 * pending, 2'000'000, 6'000'000);
    compete(all, scaled(std::max<uint64_t>(2 * pending, 200'000)), scaled(operations));
    print_row(work, pending, all);
    return all;
}

inline double allocated() {
    const struct mallinfo2 info = mallinfo2();
    return double(info.uordblks + info.hblkhd);
}

// Runs those that are wanted, or all if none is.
inline void run_sections(const std::vector<std::pair<std::string, void (*)()>> &sections,
                         std::set<std::string> wanted) {
    const bool wants_all = wanted.empty();
    for (const auto &[name, run] : sections)
        if (wants_all || wanted.erase(name)) run();
    if (!wanted.empty()) throw std::runtime_error("no section is called " + *wanted.begin());
}
