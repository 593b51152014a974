// Statistics of observations.
#pragma once

#include "detail/calls.hpp"

namespace nextev {

// Statistics of observations, such as waits or the means of replications. With too little data, or
// a share or level out of range, an answer is NaN.
class tally {
public:
    // For the C API.
    nextev_tally *native_handle() const noexcept { return tally_.get(); }
    // Adds a finite value.
    void add(double value) { detail::check(nextev_tally_add(native_handle(), value)); }
    // Forgets every value.
    void reset() { detail::check(nextev_tally_reset(native_handle())); }
    // The count, mean, sample deviation and extremes.
    summary stats() const {
        return detail::read_stats<summary>(nextev_tally_stats, native_handle());
    }
    // The least value that at least `share` of the values do not exceed, to within 1% of itself.
    double quantile(double share) const noexcept {
        return nextev_tally_quantile(native_handle(), share);
    }
    // The share of the values that are at most `value`. Those within 1% of it may count either way.
    double share_at_most(double value) const noexcept {
        return nextev_tally_share_at_most(native_handle(), value);
    }
    // Half the width of the confidence interval of the mean, at a level such as 0.95.
    double half_width(double level) const noexcept {
        return nextev_tally_half_width(native_handle(), level);
    }

private:
    detail::handle<nextev_tally> tally_ = detail::own(nextev_tally_new());
};

} // namespace nextev
