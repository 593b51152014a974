// The hold model through the C++ calendars.
#pragma once

#include "delays.hpp"
#include <nextev.hpp>

// Each closure carries `Extra` besides its number.
template <class... Extra> class ClosureHold {
    nextev::calendar<> calendar;
    Draws<int64_t> draw;

    void post(size_t id, Extra... extra) {
        calendar.post_in(draw(), [id, extra...] {
            absorb(active->digest, id);
            active->post(id, extra...);
        });
    }

public:
    static inline ClosureHold *active;
    uint64_t digest = 0;

    ClosureHold(const Delays &delays, size_t pending) : draw(delays) {
        for (size_t id = 0; id < pending; id++) post(id, Extra{}...);
    }
    void turn(uint64_t count) { calendar.run_at_most(count); }
};

// The calendar of values, with a pointer as its value, behind the interface of the others.
struct Values {
    using Time = int64_t;
    using Self = void;
    nextev::value_calendar<void *> calendar;
    explicit Values(size_t) {}
    void post(Time delay, int64_t priority, void (*)(void *, void *), void *data) {
        calendar.post_in(delay, priority, data);
    }
    void *pop() { return calendar.pop()->value; }
};
