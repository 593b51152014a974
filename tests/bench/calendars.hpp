// The calendar and its baselines behind one interface. Events that can be cancelled are "timers",
// numbered from 0; a timer's data is its number, and it is cancelled only while pending.
#pragma once

#include "delays.hpp"
#include "libraries.hpp"
#include <boost/heap/d_ary_heap.hpp>
#include <map>
#include <nextev.h>
#include <queue>
#include <stdexcept>

// `Library` is where the functions come from: see libraries.hpp.
template <class T, class Library = Linked> class Nextev {
    static constexpr bool f64 = std::is_same_v<T, double>;
    std::vector<nextev_token> timers;
    T popped = 0;

public:
    using Time = T;
    using Self = nextev_calendar;
    Self *const self = Library::calendar_new(f64 ? NEXTEV_CLOCK_F64 : NEXTEV_CLOCK_TICKS);

    explicit Nextev(size_t timer_count) : timers(timer_count) {}
    Nextev(const Nextev &) = delete;
    ~Nextev() { Library::calendar_free(self); }

    void post(Time delay, int64_t priority, nextev_callback callback, void *data,
              nextev_token *token = nullptr) {
        if constexpr (f64)
            Library::calendar_post_in_f64(self, delay, priority, callback, nullptr, data, token);
        else
            Library::calendar_post_in(self, delay, priority, callback, nullptr, data, token);
    }
    void post_ahead(Time delay, nextev_callback callback, void *data) {
        if constexpr (f64)
            Library::calendar_post_ahead_f64(self, Library::calendar_now_f64(self) + delay, 0,
                                             callback, nullptr, data, nullptr);
        else
            Library::calendar_post_ahead(self, Library::calendar_now(self) + delay, 0, callback,
                                         nullptr, data, nullptr);
    }
    void set_timer(Time delay, nextev_callback callback, size_t timer, int64_t priority = 0) {
        post(delay, priority, callback, as_data(timer), &timers[timer]);
    }
    // The delay counts from the last pop.
    void move_timer(Time delay, nextev_callback, size_t timer, int64_t = 0) {
        if constexpr (f64)
            Library::calendar_reschedule_f64(self, timers[timer], popped + delay);
        else
            Library::calendar_reschedule(self, timers[timer], popped + delay);
    }
    void post_every(Time first, Time period, nextev_callback callback, void *data) {
        if constexpr (f64)
            Library::calendar_post_every_f64(self, first, period, 0, callback, nullptr, data,
                                             nullptr);
        else
            Library::calendar_post_every(self, first, period, 0, callback, nullptr, data, nullptr);
    }
    void cancel(size_t timer) { Library::calendar_cancel(self, timers[timer]); }
    bool peek() { return Library::calendar_peek(self, nullptr) == NEXTEV_OK; }
    void *pop() {
        nextev_event event;
        Library::calendar_pop(self, &event);
        popped = f64 ? T(event.time_f64) : T(event.time);
        return event.data;
    }
    void run(uint64_t count) { Library::calendar_run_at_most(self, count); }
};

// What the baselines share, given their `set_timer`, `cancel`, `peek` and `take`.
template <class Derived> struct Baseline {
    using Time = int64_t;
    using Self = void;
    using Callback = void (*)(void *, void *);
    using Action = std::pair<Callback, void *>;
    int64_t now = 0;

    Derived &self() { return static_cast<Derived &>(*this); }
    void move_timer(Time delay, Callback callback, size_t timer, int64_t priority = 0) {
        self().cancel(timer);
        self().set_timer(delay, callback, timer, priority);
    }
    void *pop() { return self().peek(), self().take().second; }
    void run(uint64_t count) {
        while (count-- && self().peek()) {
            const auto [callback, data] = self().take();
            callback(this, data);
        }
    }
};

struct HeapEvent {
    int64_t time, priority;
    int64_t sequence; // Odd for a timer.
    void (*callback)(void *, void *);
    void *data;

    bool operator<(const HeapEvent &other) const {
        if (time != other.time) return time > other.time;
        if (priority != other.priority) return priority < other.priority;
        return sequence > other.sequence;
    }
};

// Cancelled timers stay in the heap, and are skipped when they reach its top.
template <class Container> class Heap : public Baseline<Heap<Container>> {
    using Callback = typename Heap::Callback;
    using Heap::Baseline::now;
    Container heap;
    std::vector<int64_t> timers;
    int64_t sequence = 0;

public:
    explicit Heap(size_t timer_count) : timers(timer_count) {}
    void post(int64_t delay, int64_t priority, Callback callback, void *data) {
        heap.push({now + delay, priority, sequence += 2, callback, data});
    }
    void post_ahead(int64_t delay, Callback callback, void *data) {
        heap.push({now + delay, 0, -(sequence += 2), callback, data});
    }
    void set_timer(int64_t delay, Callback callback, size_t timer, int64_t priority = 0) {
        timers[timer] = (sequence += 2) | 1;
        heap.push({now + delay, priority, timers[timer], callback, as_data(timer)});
    }
    void cancel(size_t timer) { timers[timer] = 0; }
    bool peek() {
        while (!heap.empty() && (heap.top().sequence & 1) &&
               timers[as_id(heap.top().data)] != heap.top().sequence)
            heap.pop();
        return !heap.empty();
    }
    typename Heap::Action take() {
        const HeapEvent event = heap.top();
        heap.pop();
        now = event.time;
        return {event.callback, event.data};
    }
};

using BinaryHeap = Heap<std::priority_queue<HeapEvent>>;
using BoostHeap = Heap<boost::heap::d_ary_heap<HeapEvent, boost::heap::arity<4>>>;

class Multimap : public Baseline<Multimap> {
    using Map = std::multimap<std::pair<int64_t, int64_t>, Action>;
    Map map;
    std::vector<Map::iterator> timers;

public:
    explicit Multimap(size_t timer_count) : timers(timer_count) {}
    Map::iterator post(Time delay, int64_t priority, Callback callback, void *data) {
        return map.insert({{now + delay, ~priority}, {callback, data}});
    }
    void post_ahead(Time delay, Callback callback, void *data) {
        const Map::value_type event{{now + delay, ~0}, {callback, data}};
        map.insert(map.lower_bound(event.first), event);
    }
    void set_timer(Time delay, Callback callback, size_t timer, int64_t priority = 0) {
        timers[timer] = post(delay, priority, callback, as_data(timer));
    }
    void cancel(size_t timer) { map.erase(timers[timer]); }
    bool peek() { return !map.empty(); }
    Action take() {
        const auto [key, action] = *map.begin();
        map.erase(map.begin());
        now = key.first;
        return action;
    }
};

// The usual answer to ties: a vector of events for each time. A timer that was cancelled or
// moved is skipped.
class MapOfVectors : public Baseline<MapOfVectors> {
    struct Event {
        int64_t priority;
        Action action;
        uint32_t version; // 0 unless it is a timer
    };
    struct Instant {
        std::vector<Event> events;
        size_t taken = 0;
    };
    std::map<int64_t, Instant> map;
    std::vector<uint32_t> versions;

    void add(Time delay, const Event &event) {
        auto &[events, taken] = map[now + delay];
        events.push_back(event);
        for (size_t at = events.size() - 1; at > taken && events[at - 1].priority < event.priority;
             at--)
            std::swap(events[at - 1], events[at]);
    }

public:
    explicit MapOfVectors(size_t timer_count) : versions(timer_count) {}
    void post(Time delay, int64_t priority, Callback callback, void *data) {
        add(delay, {priority, {callback, data}, 0});
    }
    void set_timer(Time delay, Callback callback, size_t timer, int64_t priority = 0) {
        add(delay, {priority, {callback, as_data(timer)}, ++versions[timer]});
    }
    void cancel(size_t timer) { versions[timer]++; }
    bool peek() {
        while (!map.empty()) {
            auto &[events, taken] = map.begin()->second;
            if (taken == events.size())
                map.erase(map.begin());
            else if (events[taken].version &&
                     events[taken].version != versions[as_id(events[taken].action.second)])
                taken++;
            else
                return true;
        }
        return false;
    }
    Action take() {
        auto &[time, instant] = *map.begin();
        now = time;
        return instant.events[instant.taken++].action;
    }
};
