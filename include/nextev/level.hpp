/// \file
/// Statistics of a value over time.
#pragma once

#include "basic_calendar.hpp"
#include "detail/streams.hpp"

#include <cmath>

namespace nextev {

/// Statistics of a value over time, such as a stock. It takes its time from a calendar, and may
/// outlive it. A reset of the calendar restarts the statistics, and keeps the value.
class level {
public:
    /// Starts now, with a finite value.
    template <class Time>
    NEXTEV_DETAIL_THROWS explicit level(basic_calendar<Time> &source, double initial = 0)
        : level_(detail::own(nextev_level_new(source.native_handle(), initial),
                             source.native_handle() && std::isfinite(initial))) {}

    /// Gives the handle for the C API.
    nextev_level *native_handle() const noexcept { return level_.get(); }
    /// Gives the present value.
    double value() const noexcept { return nextev_level_value(native_handle()); }
    /// Sets a new, finite value.
    NEXTEV_DETAIL_THROWS void set(double value) {
        detail::check(nextev_level_set(native_handle(), value));
    }
    /// Adds to the value.
    NEXTEV_DETAIL_THROWS void add(double change) {
        detail::check(nextev_level_add(native_handle(), change));
    }
    /// Gives the number of changes, the time-weighted mean and deviation, and the extremes.
    NEXTEV_DETAIL_THROWS summary stats() const {
        return detail::read_stats<summary>(nextev_level_stats, native_handle());
    }
    /// Starts the statistics afresh, as after a warm-up. The value stays.
    NEXTEV_DETAIL_THROWS void reset_stats() {
        detail::check(nextev_level_reset_stats(native_handle()));
    }

    /// Writes the value and the statistics to a binary stream, whose state tells whether that
    /// worked.
    NEXTEV_DETAIL_THROWS std::ostream &save(std::ostream &out) const {
        return detail::write_state(out, nextev_level_save, native_handle());
    }
    /// Replaces the value and the statistics with saved ones. Load its calendar first.
    NEXTEV_DETAIL_THROWS bool load(std::istream &in) {
        return detail::load_state(in, nextev_level_load, native_handle());
    }

private:
    detail::handle<nextev_level> level_;
};

} // namespace nextev
