// Seeded scripts for processes, which scripts.cpp plays on nextev and naive.hpp on plain vectors.
#pragma once

#include <nextev/process/wake.hpp>

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

// The waits come first.
enum class Do {
    hold,
    use,
    acquire,
    wait,
    wait_until,
    get,
    put,
    join,
    release,
    take_over,
    notify_one,
    notify_all,
    interrupt,
    cancel,
    set_priority,
    set_servers,
    break_down,
    set_line_limit,
    reset_stats,
};

struct Step {
    Do what;
    int at;    // which servers; or for a get or a put, 0 is the container and 1 the store
    int guard; // 0 is the process's own, and all share the others
    int other; // a process
    int amount, priority, length, test;
    std::optional<int> patience;
    bool preempts;

    bool is_wait() const { return what <= Do::join; }
};

struct Script {
    static constexpr int guards = 3, servers_at_first = 3, capacities[2] = {6, 2};
    int disciplines[2];
    // The condition watches these: both servers, the container and the store.
    bool watches[4];
    std::vector<std::vector<Step>> lives;

    explicit Script(unsigned seed) : random_(seed) {
        for (int &it : disciplines) it = draw(3);
        for (bool &it : watches) it = draw(4) > 0;
        lives.resize(size_t(2 + draw(10)));
        for (int self = 0; self < int(lives.size()); self++)
            for (int count = 5 + draw(30); count > 0; count--)
                lives[size_t(self)].push_back(draw_step(self));
    }

private:
    int draw(int count) { return int(random_() % unsigned(count)); }

    Step draw_step(int self) {
        std::vector<Do> kinds;
        const int weights[] = {10, 20, 8, 2, 8, 4, 4, 1, 12, 3, 2, 2, 3, 0, 4, 6, 3, 2, 1};
        for (int kind = 0; kind <= int(Do::reset_stats); kind++)
            kinds.insert(kinds.end(), size_t(weights[kind]), Do(kind));
        Step it{};
        it.what = draw(150) == 0 ? Do::cancel : kinds[size_t(draw(int(kinds.size())))];
        it.at = draw(2);
        it.guard = draw(guards);
        it.other = draw(int(lives.size()));
        it.amount = 1 + draw(3);
        it.priority = draw(3);
        it.length = draw(5);
        it.test = draw(5);
        it.preempts = draw(3) == 0;
        if (draw(8) > 0) it.patience = draw(8);
        if (it.what == Do::join && it.other == self) it.what = Do::hold;
        return it;
    }

    std::mt19937 random_;
};

// What a test of wait_until may look at.
struct Sight {
    int64_t idle[2], waiting[2], amounts[2], now;

    bool passes(int test) const {
        const bool tests[] = {idle[0] > 0 && idle[1] > 0, idle[0] > 1 || amounts[1] > 1,
                              amounts[0] > 3, waiting[0] > waiting[1], now % 3 == 0};
        return tests[test];
    }
};

inline std::string words(const std::vector<int64_t> &numbers) {
    std::string text;
    for (const int64_t number : numbers) text += std::to_string(number) + ' ';
    return text + '\n';
}
