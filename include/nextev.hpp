// nextev for C++17: owning, typed wrappers over nextev.h, which has each operation's details.
// Licensed under MIT or Apache-2.0.
//
// - `Time` is std::int64_t ticks or double.
// - What is not there is std::nullopt or false. Any other refusal throws nextev::error, or goes to
//   the handler: see nextev/error.hpp.
// - A number that is out of range is refused. A fraction given for ticks or for a calendar's
// priority
//   is cut off; with NEXTEV_STRICT defined, it does not compile.
// - The types move but do not copy. A moved-from one refuses everything.
#pragma once

#include "nextev/calendar.hpp"
#include "nextev/error.hpp"
#include "nextev/event_queue.hpp"
#include "nextev/level.hpp"
#include "nextev/queue_list.hpp"
#include "nextev/resource.hpp"
#include "nextev/scoped_timer.hpp"
#include "nextev/tally.hpp"
#include "nextev/value_calendar.hpp"
