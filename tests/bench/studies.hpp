// Finding an event, the tally and the resource, with what a user would write instead.
#pragma once

#include "contest.hpp"
#include "delays.hpp"
#include <deque>
#include <map>
#include <memory>
#include <nextev.h>
#include <queue>
#include <utility>

// Each looks for one of the first `among` events in running order, after a hold has mixed them up.
inline std::vector<Contender> finders(const Delays &delays, size_t pending, size_t among) {
    const std::shared_ptr<nextev_calendar> calendar(nextev_calendar_new(NEXTEV_CLOCK_TICKS),
                                                    nextev_calendar_free);
    const auto map = std::make_shared<std::multimap<int64_t, void *>>();
    Draws<int64_t> draw(delays);
    for (size_t step = 0; step < 5 * pending; step++) {
        nextev_event event{};
        event.data = as_data(step);
        if (step >= pending) nextev_calendar_pop(calendar.get(), &event), map->erase(map->begin());
        const int64_t time = event.time + draw();
        nextev_calendar_post(calendar.get(), time, 0, nullptr, nullptr, event.data, nullptr);
        map->emplace(time, event.data);
    }
    std::vector<void *> owners;
    for (const auto &event : *map) owners.push_back(event.second);
    const auto turn = [=](auto find) -> Turn {
        return [=, digest = uint64_t(0), asked = size_t(0)](uint64_t count) mutable {
            while (count--) absorb(digest, find(owners[asked++ * 7919 % among]));
            return digest;
        };
    };
    return {{"nextev", turn([=](void *owner) {
                 nextev_event event;
                 return nextev_calendar_find(calendar.get(), owner, &event), event.time;
             })},
            {"a full walk of a multimap", turn([=](void *owner) {
                 int64_t first = INT64_MAX;
                 for (const auto &[time, data] : *map)
                     if (data == owner) first = std::min(first, time);
                 return first;
             }),
             true}};
}

// Each turn starts afresh, as a replication does, and keeps its memory.
inline std::vector<Contender> tallies(const Delays &delays) {
    const std::shared_ptr<nextev_tally> tally(nextev_tally_new(), nextev_tally_free);
    const Turn ours = [tally, draw = Draws<double>(delays)](uint64_t count) mutable {
        nextev_tally_reset(tally.get());
        while (count--) nextev_tally_add(tally.get(), draw());
        nextev_summary summary;
        nextev_tally_stats(tally.get(), &summary, sizeof summary);
        return uint64_t(1e6 * (summary.mean + summary.stddev));
    };
    const Turn theirs = [values = std::vector<double>(),
                         draw = Draws<double>(delays)](uint64_t count) mutable {
        double mean = 0, squares = 0;
        values.clear();
        while (count--) {
            const double value = draw(), gap = value - mean;
            values.push_back(value);
            mean += gap / double(values.size());
            squares += gap * (value - mean);
        }
        return uint64_t(1e6 * (mean + std::sqrt(squares / double(values.size() - 1))));
    };
    return {{"nextev", ours}, {"by hand", theirs, true}};
}

// M/M/c, with a mean service of 1. An event is a customer's departure, or with 0 an arrival.
struct Station {
    static constexpr double load = 0.9;
    Draws<double> draw;
    const size_t servers;
    const double mean_gap = 1 / (load * double(servers));
    uintptr_t arrived = 0;
    uint64_t digest = 0;

    Station(const Delays &delays, size_t count) : draw(delays), servers(count) {}
};

struct OnResource : Station {
    static inline OnResource *active;
    const std::shared_ptr<nextev_calendar> owned{nextev_calendar_new(NEXTEV_CLOCK_F64),
                                                 nextev_calendar_free};
    nextev_calendar *const calendar = owned.get();
    const std::shared_ptr<nextev_resource> resource{
        nextev_resource_new(calendar, servers, NEXTEV_FIFO), nextev_resource_free};

    OnResource(const Delays &delays, size_t count) : Station(delays, count) { post(0, nullptr); }
    void post(double delay, void *customer) {
        nextev_calendar_post_in_f64(calendar, delay, 0, nullptr, nullptr, customer, nullptr);
    }
    void turn(uint64_t count) {
        for (nextev_event event; count-- && nextev_calendar_pop(calendar, &event) == NEXTEV_OK;) {
            void *customer = event.data;
            bool starts;
            absorb(digest, as_id(customer));
            if (customer) {
                nextev_resource_release(resource.get(), customer, nullptr);
                starts = nextev_resource_serve_next(resource.get(), &customer, nullptr, nullptr) ==
                         NEXTEV_OK;
            } else {
                post(mean_gap * draw(), nullptr);
                nextev_resource_request(resource.get(), customer = as_data(++arrived), 0, &starts);
            }
            if (starts) post(draw(), customer);
        }
    }
};

// Keeps the mean, deviation and maximum of the waits and of the line, and the mean number busy.
struct ByHand : Station {
    static inline ByHand *active;
    struct Event {
        double time;
        uint64_t sequence;
        uintptr_t customer;
        bool operator<(const Event &other) const {
            return time != other.time ? time > other.time : sequence > other.sequence;
        }
    };
    std::priority_queue<Event> events;
    std::deque<std::pair<uintptr_t, double>> line;
    uint64_t sequence = 0, waits = 0;
    size_t busy = 0, longest_line = 0;
    double now = 0, busy_area = 0, line_area = 0, line_squares = 0, mean_wait = 0, wait_squares = 0,
           longest_wait = 0;

    ByHand(const Delays &delays, size_t count) : Station(delays, count) {
        events.push({0, sequence++, 0});
    }
    void serve(uintptr_t customer, double wait) {
        const double gap = wait - mean_wait;
        mean_wait += gap / double(++waits), wait_squares += gap * (wait - mean_wait);
        longest_wait = std::max(longest_wait, wait);
        busy++;
        events.push({now + draw(), sequence++, customer});
    }
    void turn(uint64_t count) {
        while (count--) {
            const Event event = events.top();
            events.pop();
            const double span = event.time - std::exchange(now, event.time),
                         length = double(line.size());
            busy_area += span * double(busy), line_area += span * length,
                line_squares += span * length * length;
            absorb(digest, event.customer);
            if (event.customer) {
                busy--;
                if (!line.empty())
                    serve(line.front().first, now - line.front().second), line.pop_front();
            } else {
                events.push({now + mean_gap * draw(), sequence++, 0});
                busy < servers ? serve(++arrived, 0) : line.push_back({++arrived, now});
                longest_line = std::max(longest_line, line.size());
            }
        }
    }
};
