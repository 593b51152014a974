// The event queue and the queue list, with their baselines.
#pragma once

#include "contest.hpp"
#include "delays.hpp"
#include "libraries.hpp"
#include <boost/heap/d_ary_heap.hpp>
#include <map>
#include <memory>
#include <nextev.h>
#include <queue>
#include <unordered_map>

template <class Library> struct NextevQueue {
    std::shared_ptr<nextev_event_queue> queue{Library::event_queue_new(NEXTEV_CLOCK_TICKS),
                                              Library::event_queue_free};
    void insert(int64_t time, void *event) {
        Library::event_queue_insert(queue.get(), time, event);
    }
    void pop(int64_t &time, void *&event) { Library::event_queue_pop(queue.get(), &time, &event); }
};

struct QueueItem {
    int64_t time;
    uint64_t sequence;
    void *event;
    bool operator<(const QueueItem &other) const {
        return time != other.time ? time > other.time : sequence > other.sequence;
    }
};

template <class Container> struct HeapQueue {
    Container heap;
    uint64_t sequence = 0;
    void insert(int64_t time, void *event) { heap.push({time, sequence++, event}); }
    void pop(int64_t &time, void *&event) {
        time = heap.top().time, event = heap.top().event;
        heap.pop();
    }
};

struct MapQueue {
    std::multimap<int64_t, void *> map;
    void insert(int64_t time, void *event) { map.emplace(time, event); }
    void pop(int64_t &time, void *&event) {
        time = map.begin()->first, event = map.begin()->second;
        map.erase(map.begin());
    }
};

struct VectorsQueue {
    std::map<int64_t, std::vector<void *>> map;
    size_t taken = 0; // of the first vector
    void insert(int64_t time, void *event) { map[time].push_back(event); }
    void pop(int64_t &time, void *&event) {
        const auto first = map.begin();
        time = first->first, event = first->second[taken++];
        if (taken == first->second.size()) map.erase(first), taken = 0;
    }
};

template <class Queue> Turn queue_hold(const Delays &delays, size_t pending) {
    auto queue = std::make_shared<Queue>();
    Draws<int64_t> draw(delays);
    for (size_t id = 0; id < pending; id++) queue->insert(draw(), as_data(id));
    return [queue, draw, digest = uint64_t(0)](uint64_t count) mutable {
        while (count--) {
            int64_t time;
            void *event;
            queue->pop(time, event);
            absorb(digest, as_id(event));
            queue->insert(time + draw(), event);
        }
        return digest;
    };
}

inline std::vector<Contender> event_queues(const Delays &delays, size_t pending) {
    using Boost = boost::heap::d_ary_heap<QueueItem, boost::heap::arity<4>>;
    std::vector<Contender> all{
        {"nextev", queue_hold<NextevQueue<Linked>>(delays, pending)},
        {"priority_queue", queue_hold<HeapQueue<std::priority_queue<QueueItem>>>(delays, pending),
         true},
        {"Boost 4-ary", queue_hold<HeapQueue<Boost>>(delays, pending), true},
        {"multimap", queue_hold<MapQueue>(delays, pending), true}};
    if (Earlier::library)
        all.push_back({"earlier", queue_hold<NextevQueue<Earlier>>(delays, pending)});
    return all;
}

// Its clock moves at each pop, so that it does all the work of its statistics.
template <class Library> struct NextevLine {
    std::shared_ptr<nextev_queue_list> list{
        Library::queue_list_new(NEXTEV_FIFO, NEXTEV_CLOCK_TICKS), Library::queue_list_free};
    int64_t now = 0;
    void insert(void *entity, double priority) {
        Library::queue_list_insert(list.get(), entity, priority);
    }
    void *pop() {
        void *entity;
        Library::queue_list_set_time(list.get(), ++now);
        Library::queue_list_pop_first(list.get(), &entity);
        return entity;
    }
};

// Keeps no statistics.
struct MapLine {
    using Map = std::multimap<double, void *, std::greater<>>;
    Map map;
    std::unordered_map<void *, Map::iterator> index;
    void insert(void *entity, double priority) {
        const auto [place, fresh] = index.try_emplace(entity);
        if (fresh) place->second = map.emplace(priority, entity);
    }
    void *pop() {
        void *entity = map.begin()->second;
        index.erase(entity);
        map.erase(map.begin());
        return entity;
    }
};

// Each entity that leaves comes back, with one of `priorities` priorities at random.
template <class Line> Turn line_hold(const Delays &delays, size_t waiting, int64_t priorities) {
    auto line = std::make_shared<Line>();
    Draws<int64_t> draw(delays);
    for (size_t id = 0; id < waiting; id++)
        line->insert(as_data(64 * id), double(draw() & (priorities - 1)));
    return [line, draw, priorities, digest = uint64_t(0)](uint64_t count) mutable {
        while (count--) {
            void *entity = line->pop();
            absorb(digest, as_id(entity));
            line->insert(entity, double(draw() & (priorities - 1)));
        }
        return digest;
    };
}

inline std::vector<Contender> queue_lists(const Delays &delays, size_t waiting,
                                          int64_t priorities) {
    std::vector<Contender> all{
        {"nextev", line_hold<NextevLine<Linked>>(delays, waiting, priorities)},
        {"multimap and index", line_hold<MapLine>(delays, waiting, priorities), true}};
    if (Earlier::library)
        all.push_back({"earlier", line_hold<NextevLine<Earlier>>(delays, waiting, priorities)});
    return all;
}
