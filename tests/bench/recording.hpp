// What a real simulator did to its event set. tests/data/recordings has the format.
#pragma once

#include "contest.hpp"
#include <fstream>
#include <set>
#include <sstream>

struct Recording {
    struct Operation {
        enum Kind : uint32_t { post, set_timer, cancel, take, move } kind;
        uint32_t id; // a post that is cancelled or moved later is a timer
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
        posts.push_back({{now + delay, ~priority, operations.size()}, operations.size()});
        pending.insert(posts.back().key);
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
        pending.insert(it->key = {now + delay, ~posted.priority, operations.size()});
        has_moves = true;
        return add({Operation::move, posted.id, delay, posted.priority});
    }
    const char *take() {
        if (pending.empty()) return "there is no event to take";
        now = std::get<0>(pending.extract(pending.begin()).value());
        return add({Operation::take, 0, 0, 0});
    }
    void finish() { mean_pending /= operations.size(), pending.clear(); }

private:
    static constexpr const char *bad_delay = "the delay is negative, or the time passes 2^63",
                                *not_pending = "that event is not pending";
    using Key = std::tuple<int64_t, int64_t, size_t>;
    struct Post {
        Key key;
        size_t operation;
    };
    std::set<Key> pending;
    std::vector<Post> posts;
    int64_t now = 0;

    bool fits(int64_t delay) const { return delay >= 0 && delay <= INT64_MAX - now; }
    const char *add(const Operation &operation) {
        operations.push_back(operation);
        mean_pending += pending.size();
        return nullptr;
    }
    Post *remove(int64_t age) {
        if (age < 1 || size_t(age) > posts.size() || !pending.erase(posts.end()[-age].key))
            return nullptr;
        Operation &posted = operations[posts.end()[-age].operation];
        if (posted.kind == Operation::post)
            posted.kind = Operation::set_timer, posted.id = uint32_t(timers++);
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
