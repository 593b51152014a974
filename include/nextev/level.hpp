// Statistics of a value over time.
#pragma once

#include "basic_calendar.hpp"

#include <cmath>

namespace nextev {

// Statistics of a value over time, such as a stock. It may outlive its calendar, whose reset
// restarts only its statistics.
class level {
public:
    // Starts now, with a finite value.
    template <class Time>
    explicit level(basic_calendar<Time> &source, double initial = 0)
        : level_(detail::own(nextev_level_new(source.native_handle(), initial),
                             source.native_handle() && std::isfinite(initial))) {}

    // For the C API.
    nextev_level *native_handle() const noexcept { return level_.get(); }
    // The present value.
    double value() const noexcept { return nextev_level_value(native_handle()); }
    // Gives it a new, finite value.
    void set(double value) { detail::check(nextev_level_set(native_handle(), value)); }
    // Adds to the value.
    void add(double change) { detail::check(nextev_level_add(native_handle(), change)); }
    // The number of changes, the time-weighted mean and deviation, and the extremes.
    summary stats() const {
        return detail::read_stats<summary>(nextev_level_stats, native_handle());
    }
    // Starts the statistics afresh, as after a warm-up. The value stays.
    void reset_stats() { detail::check(nextev_level_reset_stats(native_handle())); }

private:
    detail::handle<nextev_level> level_;
};

} // namespace nextev
