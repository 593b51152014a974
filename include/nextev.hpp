/// \file
/// nextev for C++17: classes that own the handles of nextev.h, and hold your closures and values.
/// Licensed under MIT or Apache-2.0.
///
/// - `Time` is `std::int64_t`, for whole ticks, or `double`.
/// - Asking for something that is not there gives `std::nullopt` or false. Any other refusal throws
///   nextev::error, unless you have called nextev::set_refusal_handler.
/// - A number that is out of range is refused. A fraction that is given for ticks, or for the
///   priority of an event, is cut off. With `NEXTEV_STRICT` defined, it does not compile.
/// - The classes can be moved but not copied. One that was moved from refuses everything.
///
/// Processes need C++20, and have a header of their own, nextev/process.hpp.
#pragma once

#include "nextev/detail/config.hpp"

#if NEXTEV_DETAIL_STANDARD >= 201703L
#include "nextev/calendar.hpp"
#include "nextev/error.hpp"
#include "nextev/event_queue.hpp"
#include "nextev/level.hpp"
#include "nextev/queue_list.hpp"
#include "nextev/resource.hpp"
#include "nextev/scoped_timer.hpp"
#include "nextev/tally.hpp"
#include "nextev/value_calendar.hpp"
#endif
