/// \file
/// The small types that the classes share.
#pragma once

#include "../nextev.h"
#include "detail/config.hpp"

#include <cstdint>

namespace nextev {

/// Names a pending event. `token{}` names none. To store a token, cast it to `std::uint64_t`.
enum class token : nextev_token {};
/// How a run ended: done at its limit or for want of events, or stopped by `stop` or `interrupt`.
enum class outcome { done, stopped };
/// What a trace hook is told of. `reschedule` also covers `set_priority`, and `run` covers `pop`.
enum class action : nextev_action { post, reschedule, cancel, run };
/// Where a line puts an arrival: last or first among those of its priority, or anywhere.
enum class discipline : nextev_discipline { fifo, lifo, random };

/// The statistics of a line.
using queue_stats = nextev_queue_stats;
/// The statistics of a resource's servers.
using resource_stats = nextev_resource_stats;
/// The statistics of a tally or a level.
using summary = nextev_summary;

/// An event that is, or was, pending.
template <class Time> struct event {
    Time time;             ///< When it runs.
    std::int64_t priority; ///< Among events of one time, the higher runs first.
    nextev::token token;   ///< What posting it returned.
};

/// How many events shared their time.
struct same_time_stats {
    std::uint64_t instants; ///< The number of distinct times at which events were taken.
    std::uint64_t events;   ///< The number of events taken.
    std::uint64_t most;     ///< The most events taken at one time.
};

} // namespace nextev
