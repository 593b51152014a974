// Replaying what a real simulator did to its event set. tests/data/recordings has the format.
#pragma once

#include "models.hpp"
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

struct Recording {
    struct Operation {
        enum Kind : uint32_t { post, set_timer, cancel, take } kind;
        uint32_t id; // a post that is cancelled later is a timer
        int64_t delay, priority;
    };
    std::vector<Operation> operations;
    size_t timers = 0, mean_pending = 0;

    explicit Recording(const std::string &path) {
        std::ifstream file(path);
        if (!file) throw std::runtime_error("cannot read " + path);
        const size_t most = scaled(SIZE_MAX);
        size_t number = 0;
        for (std::string line; std::getline(file, line);) {
            number++;
            if (const char *fault = read(line))
                throw std::runtime_error(path + ", line " + std::to_string(number) + ": " + fault);
            mean_pending += pending.size();
            if (operations.size() == most) break;
        }
        if (operations.empty()) throw std::runtime_error(path + " has no operations");
        mean_pending /= number;
        pending.clear();
    }

private:
    // Playing it once here finds whatever would make the contenders misbehave.
    using Key = std::tuple<int64_t, int64_t, size_t>;
    std::set<Key> pending;
    std::vector<Key> posts;
    int64_t now = 0;

    const char *read(const std::string &line) {
        std::istringstream words(line);
        std::string kind, rest;
        int64_t first = 0, second = 0, time;
        if (!(words >> kind)) return nullptr;
        const bool complete = kind == "t" || (kind == "c" && words >> first) ||
                              (kind == "p" && words >> first >> second);
        if (!complete || words >> rest)
            return "expected `p DELAY PRIORITY`, `c AGE` or `t`, in whole numbers";
        if (kind == "p") {
            if (first < 0 || __builtin_add_overflow(now, first, &time))
                return "the delay is negative, or the time passes 2^63";
            pending.insert(posts.emplace_back(time, ~second, operations.size()));
            operations.push_back({Operation::post, uint32_t(operations.size()), first, second});
        } else if (kind == "c") {
            if (first < 1 || size_t(first) > posts.size() || !pending.erase(posts.end()[-first]))
                return "that event is not pending";
            Operation &post = operations[std::get<2>(posts.end()[-first])];
            post.kind = Operation::set_timer, post.id = uint32_t(timers++);
            operations.push_back({Operation::cancel, post.id, 0, 0});
        } else {
            if (pending.empty()) return "there is no event to take";
            now = std::get<0>(pending.extract(pending.begin()).value());
            operations.push_back({Operation::take, 0, 0, 0});
        }
        return nullptr;
    }
};

// Each turn plays it all on a new calendar.
template <class Calendar> Turn replay(const Recording &recording) {
    return [&recording](uint64_t) {
        using Operation = Recording::Operation;
        Calendar calendar(recording.timers);
        uint64_t digest = 0;
        for (const Operation &it : recording.operations) {
            if (it.kind == Operation::take)
                absorb(digest, as_id(calendar.pop()));
            else if (it.kind == Operation::post)
                calendar.post(it.delay, it.priority, nullptr, as_data(it.id));
            else if (it.kind == Operation::cancel)
                calendar.cancel(it.id);
            else
                calendar.set_timer(it.delay, nullptr, it.id, it.priority);
        }
        return digest;
    };
}

inline void replay_file(const std::string &path) {
    const Recording recording(path);
    std::vector<Contender> all{{"nextev", replay<Nextev<int64_t>>(recording)},
                               {"priority_queue", replay<BinaryHeap>(recording), true},
                               {"Boost 4-ary", replay<BoostHeap>(recording), true},
                               {"multimap", replay<Multimap>(recording), true},
                               {"map of vectors", replay<MapOfVectors>(recording), true}};
    if (Earlier::library) all.push_back({"earlier", replay<Nextev<int64_t, Earlier>>(recording)});
    const size_t size = recording.operations.size();
    const int turns = std::clamp<int>(scaled(20'000'000) / size, 1, 1000);
    compete(all, size, size * turns, turns);
    print_row(std::filesystem::path(path).stem(), recording.mean_pending, all);
}
