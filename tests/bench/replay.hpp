// Replaying recordings on the calendars and the event queues.
#pragma once

#include "models.hpp"
#include "queues.hpp"
#include "recording.hpp"
#include <filesystem>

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
            else if (it.kind == Operation::move)
                calendar.move_timer(it.delay, nullptr, it.id, it.priority);
            else if (it.kind == Operation::cancel)
                calendar.cancel(it.id);
            else
                calendar.set_timer(it.delay, nullptr, it.id, it.priority);
        }
        return digest;
    };
}

// An event queue as a calendar with no priorities and no moves. It skips cancelled timers.
template <class Queue> class Skipping {
    Queue queue;
    // A timer's data has its number in the lower half, and its version in the upper.
    std::vector<uint32_t> versions;
    int64_t now = 0;

    bool is_cancelled(uint64_t data) const {
        const uint32_t version = uint32_t(data >> 32);
        return version != 0 && version != versions[uint32_t(data)];
    }

public:
    explicit Skipping(size_t timers) : versions(timers) {}
    void post(int64_t delay, int64_t, std::nullptr_t, void *data) {
        queue.insert(now + delay, data);
    }
    void set_timer(int64_t delay, std::nullptr_t, size_t timer, int64_t) {
        queue.insert(now + delay, as_data(uint64_t(++versions[timer]) << 32 | timer));
    }
    void move_timer(int64_t, std::nullptr_t, size_t, int64_t) {
        throw std::logic_error("an event queue cannot move an event");
    }
    void cancel(size_t timer) { versions[timer]++; }
    void *pop() {
        void *data;
        do queue.pop(now, data);
        while (is_cancelled(as_id(data)));
        return data;
    }
};

inline void replay_all(const std::string &name, const Recording &recording,
                       std::vector<Contender> all) {
    const size_t size = recording.operations.size();
    const int turns = std::clamp<int>(scaled(20'000'000) / size, 1, 40);
    compete(all, size, size * turns, turns);
    print_row(name, recording.mean_pending, all);
}

template <bool branches> Turn on_indexed_heap(const Recording &recording) {
    return recording.needs_priorities ? replay<IndexedHeap<true, branches>>(recording)
                                      : replay<IndexedHeap<false, branches>>(recording);
}

inline void replay_on_calendars(const std::string &name, const Recording &recording) {
    std::vector<Contender> all{{"nextev", replay<Nextev<int64_t>>(recording)},
                               {"priority_queue", replay<BinaryHeap>(recording), true},
                               {"Boost 4-ary", replay<BoostHeap>(recording), true},
                               {"indexed heap", on_indexed_heap<false>(recording), true},
                               {"with branches", on_indexed_heap<true>(recording), true},
                               {"multimap", replay<Multimap>(recording), true},
                               {"map of vectors", replay<MapOfVectors>(recording), true}};
    if (Earlier::library) all.push_back({"earlier", replay<Nextev<int64_t, Earlier>>(recording)});
    replay_all(name, recording, all);
}

inline void replay_on_queues(const std::string &name, const Recording &recording) {
    using Heap = HeapQueue<std::priority_queue<QueueItem>>;
    std::vector<Contender> all{{"event queue", replay<Skipping<NextevQueue<Linked>>>(recording)},
                               {"priority_queue", replay<Skipping<Heap>>(recording), true},
                               {"map of vectors", replay<Skipping<VectorsQueue>>(recording), true}};
    if (Earlier::library)
        all.push_back({"earlier", replay<Skipping<NextevQueue<Earlier>>>(recording)});
    replay_all(name, recording, all);
}

inline void replay_files(const std::vector<std::string> &paths) {
    std::vector<std::pair<std::string, Recording>> recordings;
    for (const std::string &path : paths)
        recordings.emplace_back(std::filesystem::path(path).stem(), path);
    for (const auto &[name, it] : recordings) replay_on_calendars(name, it);
    for (const auto &[name, it] : recordings)
        if (!it.has_moves && !it.needs_priorities) replay_on_queues(name, it);
}
