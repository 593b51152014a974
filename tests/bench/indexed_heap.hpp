// The usual answer to moves and cancels: a binary heap of 16-byte nodes that know their place.
#pragma once

#include "calendars.hpp"

// Timers keep their numbers as ids, and other events borrow theirs. Priorities cost nothing until
// one is not 0.
class IndexedHeap : public Baseline<IndexedHeap> {
    struct Node {
        int64_t time;
        uint32_t sequence, id;
    };
    struct Event {
        Action action;
        int64_t priority;
    };
    std::vector<Node> heap;
    std::vector<uint32_t> places, unused;
    std::vector<Event> events;
    const size_t timer_count;
    uint32_t sequence = 0;
    int64_t has_priorities = 0;

    bool before(const Node &a, const Node &b) const {
        if (a.time != b.time) return a.time < b.time;
        if (has_priorities && events[a.id].priority != events[b.id].priority)
            return events[a.id].priority > events[b.id].priority;
        return a.sequence < b.sequence;
    }
    void put(size_t at, const Node &node) { heap[at] = node, places[node.id] = uint32_t(at); }
    void settle(size_t at, const Node node) {
        const size_t start = at, size = heap.size();
        for (; at > 0 && before(node, heap[(at - 1) / 2]); at = (at - 1) / 2)
            put(at, heap[(at - 1) / 2]);
        if (at == start)
            for (size_t child; (child = 2 * at + 1) < size; at = child) {
                child += child + 1 < size && before(heap[child + 1], heap[child]);
                if (!before(heap[child], node)) break;
                put(at, heap[child]);
            }
        put(at, node);
    }
    void add(Time delay, size_t id, const Event &event) {
        events[id] = event, has_priorities |= event.priority;
        heap.emplace_back();
        settle(heap.size() - 1, {now + delay, sequence++, uint32_t(id)});
    }

public:
    explicit IndexedHeap(size_t timers) : places(timers), events(timers), timer_count(timers) {}
    void post(Time delay, int64_t priority, Callback callback, void *data) {
        size_t id = events.size();
        if (unused.empty())
            events.emplace_back(), places.emplace_back();
        else
            id = unused.back(), unused.pop_back();
        add(delay, id, {{callback, data}, priority});
    }
    void set_timer(Time delay, Callback callback, size_t timer, int64_t priority = 0) {
        add(delay, timer, {{callback, as_data(timer)}, priority});
    }
    void move_timer(Time delay, Callback, size_t timer, int64_t = 0) {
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
        return events[first.id].action;
    }
};
