// The calendar and its baselines behind one interface. Events that can be cancelled are "timers",
// numbered from 0; a timer's data is its number, and it is cancelled only while pending.
#pragma once

#include "delays.hpp"
#include <boost/heap/d_ary_heap.hpp>
#include <map>
#include <nextev.h>
#include <queue>
#include <stdexcept>

template <class T> class Nextev {
    static constexpr bool f64 = std::is_same_v<T, double>;
    std::vector<nextev_token> timers;

public:
    using Time = T;
    using Self = nextev_calendar;
    Self *const self = nextev_calendar_new(f64 ? NEXTEV_CLOCK_F64 : NEXTEV_CLOCK_TICKS);

    explicit Nextev(size_t timer_count) : timers(timer_count) {}
    Nextev(const Nextev &) = delete;
    ~Nextev() { nextev_calendar_free(self); }

    void post(Time delay, int64_t priority, nextev_callback callback, void *data,
              nextev_token *token = nullptr) {
        if constexpr (f64)
            nextev_calendar_post_in_f64(self, delay, priority, callback, nullptr, data, token);
        else
            nextev_calendar_post_in(self, delay, priority, callback, nullptr, data, token);
    }
    void set_timer(Time delay, nextev_callback callback, size_t timer) {
        post(delay, 0, callback, as_data(timer), &timers[timer]);
    }
    void cancel(size_t timer) { nextev_calendar_cancel(self, timers[timer]); }
    bool peek() { return nextev_calendar_peek(self, nullptr) == NEXTEV_OK; }
    void step() { nextev_calendar_step(self); }
    void run(uint64_t count) { nextev_calendar_run_at_most(self, count); }
};

struct HeapEvent {
    int64_t time, priority;
    uint64_t sequence; // Odd for a timer.
    void (*callback)(void *, void *);
    void *data;

    bool operator<(const HeapEvent &other) const {
        if (time != other.time) return time > other.time;
        if (priority != other.priority) return priority < other.priority;
        return sequence > other.sequence;
    }
};

// Cancelled timers stay in the heap, and are skipped when they reach its top.
template <class Container> class Heap {
    Container heap;
    std::vector<uint64_t> timers;
    uint64_t sequence = 0;
    int64_t now = 0;

public:
    using Time = int64_t;
    using Self = void;

    explicit Heap(size_t timer_count) : timers(timer_count) {}
    void post(Time delay, int64_t priority, void (*callback)(void *, void *), void *data) {
        heap.push({now + delay, priority, sequence += 2, callback, data});
    }
    void set_timer(Time delay, void (*callback)(void *, void *), size_t timer) {
        heap.push({now + delay, 0, timers[timer] = (sequence += 2) | 1, callback, as_data(timer)});
    }
    void cancel(size_t timer) { timers[timer] = 0; }
    bool peek() {
        while (!heap.empty() && heap.top().sequence % 2 &&
               timers[as_id(heap.top().data)] != heap.top().sequence)
            heap.pop();
        return !heap.empty();
    }
    void step() { run(1); }
    void run(uint64_t count) {
        while (count-- && peek()) {
            const HeapEvent event = heap.top();
            heap.pop();
            now = event.time;
            event.callback(this, event.data);
        }
    }
};

using BinaryHeap = Heap<std::priority_queue<HeapEvent>>;
using BoostHeap = Heap<boost::heap::d_ary_heap<HeapEvent, boost::heap::arity<4>>>;

class Multimap {
    using Callback = void (*)(void *, void *);
    using Map = std::multimap<std::pair<int64_t, int64_t>, std::pair<Callback, void *>>;
    Map map;
    std::vector<Map::iterator> timers;
    int64_t now = 0;

public:
    using Time = int64_t;
    using Self = void;

    explicit Multimap(size_t timer_count) : timers(timer_count) {}
    Map::iterator post(Time delay, int64_t priority, Callback callback, void *data) {
        return map.insert({{now + delay, ~priority}, {callback, data}});
    }
    void set_timer(Time delay, Callback callback, size_t timer) {
        timers[timer] = post(delay, 0, callback, as_data(timer));
    }
    void cancel(size_t timer) { map.erase(timers[timer]); }
    bool peek() { return !map.empty(); }
    void step() { run(1); }
    void run(uint64_t count) {
        while (count-- && peek()) {
            const auto [key, event] = *map.begin();
            map.erase(map.begin());
            now = key.first;
            event.first(this, event.second);
        }
    }
};
