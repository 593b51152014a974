// A bank as events, on nextev and as one would write it by hand.
#pragma once

#include "contest.hpp"
#include "delays.hpp"
#include <deque>
#include <nextev.hpp>
#include <queue>

// M/M/c at a load of 0.8, with a mean service of 1.
struct Demand {
    Draws<double> draw;
    const size_t servers;
    const double mean_gap = 1 / (0.8 * double(servers));
    uint64_t digest = 0;

    Demand(const Delays &delays, size_t count) : draw(delays), servers(count) {}
};

struct Bank : Demand {
    static inline Bank *active;
    nextev::calendar<double> calendar;
    nextev::resource<int> tellers{calendar, servers};
    nextev::level present{calendar};
    nextev::tally stays;

    Bank(const Delays &delays, size_t count) : Demand(delays, count) { arrive(0); }
    void arrive(int customer) {
        calendar.post_in(mean_gap * draw(), [this, customer] { arrive(customer + 1); });
        present.add(1);
        if (tellers.request(customer) == nextev::admission::granted) serve(customer);
    }
    void serve(int customer) {
        calendar.post_in(draw(), [this, customer] {
            absorb(digest, uint64_t(customer));
            stays.add(*tellers.release(customer));
            present.add(-1);
            while (const auto next = tellers.serve_next()) serve(next->entity);
        });
    }
    void turn(uint64_t customers) { calendar.run_at_most(2 * customers); }
};

// Keeps every stay, for percentiles, and the means of what the bank's report shows.
struct BankByHand : Demand {
    static inline BankByHand *active;
    struct Event {
        double time;
        uint64_t sequence;
        int customer;
        double arrived; // negative for an arrival
        bool operator<(const Event &other) const {
            return time != other.time ? time > other.time : sequence > other.sequence;
        }
    };
    std::priority_queue<Event> events;
    std::deque<std::pair<int, double>> line;
    std::vector<double> stays;
    uint64_t sequence = 0;
    size_t busy = 0;
    double now = 0, busy_area = 0, line_area = 0, waits = 0;

    BankByHand(const Delays &delays, size_t count) : Demand(delays, count) { arrive(0); }
    void arrive(int customer) {
        events.push({now + mean_gap * draw(), sequence++, customer + 1, -1});
        busy < servers ? serve(customer, now) : line.push_back({customer, now});
    }
    void serve(int customer, double arrived) {
        busy++, waits += now - arrived;
        events.push({now + draw(), sequence++, customer, arrived});
    }
    void turn(uint64_t customers) {
        stays.clear();
        for (uint64_t count = 2 * customers; count--;) {
            const Event event = events.top();
            events.pop();
            const double span = event.time - std::exchange(now, event.time);
            busy_area += span * double(busy), line_area += span * double(line.size());
            if (event.arrived < 0) {
                arrive(event.customer);
                continue;
            }
            absorb(digest, uint64_t(event.customer));
            stays.push_back(now - event.arrived), busy--;
            if (!line.empty()) serve(line.front().first, line.front().second), line.pop_front();
        }
    }
};
