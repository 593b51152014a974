// The small types that the others share.
#pragma once

#include "../nextev.h"

#include <cstdint>

namespace nextev {

// Names a pending event. `token{}` names none.
enum class token : nextev_token {};
// How a run ended: at its limit or for want of events, or by a stop or an interrupt.
enum class outcome { done, stopped };
// What a trace hook is told of. `reschedule` covers set_priority, and `run` covers pop.
enum class action : nextev_action { post, reschedule, cancel, run };
// Where a line puts an arrival: last or first in its priority class, or anywhere.
enum class discipline : nextev_discipline { fifo, lifo, random };

// A line's statistics.
using queue_stats = nextev_queue_stats;
// The statistics of a resource's servers.
using resource_stats = nextev_resource_stats;
// A tally's or a level's statistics.
using summary = nextev_summary;

// An event that is, or was, pending.
template <class Time> struct event {
    Time time;             // when it runs
    std::int64_t priority; // among events of one time, the higher runs first
    nextev::token token;   // what posting it returned
};

// How many events shared their time.
struct same_time_stats {
    // Distinct times at which events were taken, all events taken, and the most at one time.
    std::uint64_t instants, events, most;
};

} // namespace nextev
