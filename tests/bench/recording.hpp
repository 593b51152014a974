// What a real simulator did to its event set. tests/data/recordings has the format.
#pragma once

#include "contest.hpp"
#include <fstream>
#include <map>
#include <sstream>

struct Recording {
    struct Operation {
        enum Kind : uint32_t { post, set_timer, cancel, take, move } kind;
        // A post that is cancelled or moved later is a timer. As in a simulator's own table, a
        // timer's number is used again once it has run or been cancelled.
        uint32_t id;
        int64_t delay, priority;
    };
    std::vector<Operation> operations;
    size_t timers = 0, mean_pending = 0;
    bool has_moves = false, needs_priorities = false;

    Recording() = default;
    explicit Recording(const std::string &path) {
        std::ifstream file(path);
        if (!file) throw std::runtime_error("cannot read " + path);
        const size_t most = scaled(SIZE_MAX);
        size_t number = 0;
        for (std::string line; operations.size() < most && std::getline(file, line);) {
            number++;
            if (const char *fault = read(line))
                throw std::runtime_error(path + ", line " + std::to_string(number) + ": " + fault);
        }
        if (operations.empty()) throw std::runtime_error(path + " has no operations");
        finish();
    }

    // Each of these returns what is wrong with the operation, if anything. Playing it here finds
    // whatever would make the contenders misbehave.
    const char *post(int64_t delay, int64_t priority) {
        if (!fits(delay)) return bad_delay;
        needs_priorities |= !posts.empty() && ~priority < std::get<1>(posts.back().key);
        has_priorities |= !posts.empty() && ~priority != std::get<1>(posts.back().key);
        posts.push_back({{now + delay, ~priority, operations.size()}, operations.size()});
        pending.emplace(posts.back().key, uint32_t(operations.size()));
        return add({Operation::post, uint32_t(operations.size()), delay, priority});
    }
    const char *cancel(int64_t age) {
        const Post *const it = remove(age);
        return it ? add({Operation::cancel, operations[it->operation].id, 0, 0}) : not_pending;
    }
    const char *move(int64_t age, int64_t delay) {
        if (!fits(delay)) return bad_delay;
        Post *const it = remove(age);
        if (!it) return not_pending;
        const Operation posted = operations[it->operation];
        it->key = {now + delay, ~posted.priority, operations.size()};
        pending.emplace(it->key, posted.id);
        has_moves = true;
        return add({Operation::move, posted.id, delay, posted.priority});
    }
    const char *take() {
        if (pending.empty()) return "there is no event to take";
        const auto taken = pending.extract(pending.begin());
        now = std::get<0>(taken.key());
        return add({Operation::take, taken.mapped(), 0, 0});
    }
    void finish() {
        mean_pending /= operations.size();
        // Priorities that never rise agree with the order of posting, but not with that of moving.
        needs_priorities |= has_priorities && has_moves;
        pending.clear();
        number_timers();
    }

private:
    static constexpr const char *bad_delay = "the delay is negative, or the time passes 2^63",
                                *not_pending = "that event is not pending";
    using Key = std::tuple<int64_t, int64_t, size_t>;
    struct Post {
        Key key;
        size_t operation;
    };
    std::map<Key, uint32_t> pending;
    std::vector<Post> posts;
    int64_t now = 0;
    bool has_priorities = false;

    // Until now, an operation's id has been the index of its event's post.
    void number_timers() {
        std::vector<uint32_t> unused;
        for (Operation &it : operations) {
            if (it.kind == Operation::set_timer) {
                if (unused.empty()) unused.push_back(uint32_t(timers++));
                it.id = unused.back();
                unused.pop_back();
            } else if (operations[it.id].kind == Operation::set_timer) {
                it.id = operations[it.id].id;
                if (it.kind != Operation::move) unused.push_back(it.id);
            }
        }
    }
    bool fits(int64_t delay) const { return delay >= 0 && delay <= INT64_MAX - now; }
    const char *add(const Operation &operation) {
        operations.push_back(operation);
        mean_pending += pending.size();
        return nullptr;
    }
    Post *remove(int64_t age) {
        if (age < 1 || size_t(age) > posts.size() || !pending.erase(posts.end()[-age].key))
            return nullptr;
        operations[posts.end()[-age].operation].kind = Operation::set_timer;
        return &posts.end()[-age];
    }
    const char *read(const std::string &line) {
        std::istringstream words(line);
        std::string kind, rest;
        int64_t first = 0, second = 0;
        if (!(words >> kind)) return nullptr;
        const bool complete = kind == "t" || (kind == "c" && words >> first) ||
                              ((kind == "p" || kind == "m") && words >> first >> second);
        if (!complete || words >> rest)
            return "expected `p DELAY PRIORITY`, `c AGE`, `m AGE DELAY` or `t`, in whole numbers";
        if (kind == "p") return post(first, second);
        if (kind == "m") return move(first, second);
        return kind == "c" ? cancel(first) : take();
    }
};
