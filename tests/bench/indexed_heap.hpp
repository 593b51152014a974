// The usual answer to moves and cancels: a binary heap of 16-byte nodes that know their place.
#pragma once

#include "calendars.hpp"

// Timers keep their numbers as ids, and other events borrow theirs. It has priorities only for work
// that needs them. A comparison that `branches` is the faster where a CPU can predict it.
template <bool has_priorities, bool branches>
class IndexedHeap : public Baseline<IndexedHeap<has_priorities, branches>> {
    using Base = Baseline<IndexedHeap>;
    using Action = typename Base::Action;
    using Callback = typename Base::Callback;
    using Base::now;

    struct Node {
        int64_t time;
        uint32_t sequence;
        uint32_t id;
    };
    std::vector<Node> heap;
    std::vector<uint32_t> places;
    std::vector<Action> actions;
    std::vector<int64_t> priorities;
    std::vector<uint32_t> unused;
    const size_t timer_count;
    uint32_t sequence = 0;

    bool before(const Node &a, const Node &b) const {
        if (branches && a.time != b.time) return a.time < b.time;
        if (has_priorities && a.time == b.time && priorities[a.id] != priorities[b.id])
            return priorities[a.id] > priorities[b.id];
        const bool is_sooner = a.time < b.time;
        const bool is_tied = a.time == b.time;
        const bool is_older = a.sequence < b.sequence;
        return is_sooner | (is_tied & is_older);
    }
    void put(size_t at, const Node &node) {
        heap[at] = node;
        places[node.id] = uint32_t(at);
    }
    size_t rise(size_t at, const Node &node) {
        for (; at > 0 && before(node, heap[(at - 1) / 2]); at = (at - 1) / 2)
            put(at, heap[(at - 1) / 2]);
        return at;
    }
    size_t sink(size_t at, const Node &node) {
        const size_t size = heap.size();
        for (size_t child; (child = 2 * at + 1) < size; at = child) {
            if (child + 1 < size) child += before(heap[child + 1], heap[child]);
            if (!before(heap[child], node)) break;
            put(at, heap[child]);
        }
        return at;
    }
    void settle(size_t at, const Node node) {
        const size_t risen = rise(at, node);
        put(risen == at ? sink(at, node) : risen, node);
    }
    void add(int64_t delay, size_t id, int64_t priority, const Action &action) {
        actions[id] = action;
        if (has_priorities) priorities[id] = priority;
        const Node node{now + delay, sequence++, uint32_t(id)};
        heap.emplace_back();
        put(rise(heap.size() - 1, node), node);
    }
    void set_id_count(size_t count) {
        places.resize(count);
        actions.resize(count);
        if (has_priorities) priorities.resize(count);
    }

public:
    explicit IndexedHeap(size_t timers) : timer_count(timers) { set_id_count(timers); }
    void post(int64_t delay, int64_t priority, Callback callback, void *data) {
        size_t id = places.size();
        if (unused.empty()) {
            set_id_count(id + 1);
        } else {
            id = unused.back();
            unused.pop_back();
        }
        add(delay, id, priority, {callback, data});
    }
    void set_timer(int64_t delay, Callback callback, size_t timer, int64_t priority = 0) {
        add(delay, timer, priority, {callback, as_data(timer)});
    }
    void move_timer(int64_t delay, Callback, size_t timer, int64_t = 0) {
        settle(places[timer], {now + delay, sequence++, uint32_t(timer)});
    }
    void cancel(size_t id) {
        const Node last = heap.back();
        heap.pop_back();
        if (last.id != id) settle(places[id], last);
    }
    bool peek() { return !heap.empty(); }
    Action take() {
        const Node first = heap[0];
        cancel(first.id);
        if (first.id >= timer_count) unused.push_back(first.id);
        now = first.time;
        return actions[first.id];
    }
};
