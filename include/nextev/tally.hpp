/// \file
/// Statistics of observations.
#pragma once

#include "detail/streams.hpp"

namespace nextev {

/// Statistics of observations, such as waits or the means of replications. With too little data, or
/// a share or level that is out of range, an answer is NaN.
class tally {
public:
    /// Makes an empty tally.
    NEXTEV_DETAIL_THROWS tally() : tally_(detail::own(nextev_tally_new())) {}

    /// Gives the handle for the C API.
    nextev_tally *native_handle() const noexcept { return tally_.get(); }
    /// Adds a finite value.
    NEXTEV_DETAIL_THROWS void add(double value) {
        detail::check(nextev_tally_add(native_handle(), value));
    }
    /// Adds the values of another tally, or its own once more. Batches cannot be joined, so
    /// half_width() and batch_correlation() are NaN until a reset, unless one of the two was empty.
    NEXTEV_DETAIL_THROWS void merge(const tally &other) {
        detail::check(nextev_tally_merge(native_handle(), other.native_handle()));
    }
    /// Forgets every value.
    NEXTEV_DETAIL_THROWS void reset() { detail::check(nextev_tally_reset(native_handle())); }
    /// Gives the count, the mean, the sample deviation and the extremes.
    NEXTEV_DETAIL_THROWS summary stats() const {
        return detail::read_stats<summary>(nextev_tally_stats, native_handle());
    }
    /// Gives the least value that at least `share` of the values do not exceed, to within 1% of
    /// that value. It is exact if no other value lies within 2% of it.
    double quantile(double share) const noexcept {
        return nextev_tally_quantile(native_handle(), share);
    }
    /// Gives the share of the values that are at most `value`. Other values within 1% of it may
    /// count either way.
    double share_at_most(double value) const noexcept {
        return nextev_tally_share_at_most(native_handle(), value);
    }
    /// Gives half the width of the confidence interval of the mean, at a level such as 0.95, for
    /// the correlated values of one long run. It groups them into batches.
    double half_width(double level) const noexcept {
        return nextev_tally_half_width(native_handle(), level);
    }
    /// Gives half the width of that interval for independent values, such as the means of
    /// replications.
    double independent_half_width(double level) const noexcept {
        return nextev_tally_independent_half_width(native_handle(), level);
    }
    /// Gives the correlation of the means of successive batches. If it is well above 0, the
    /// interval of half_width() is too narrow.
    double batch_correlation() const noexcept {
        return nextev_tally_batch_correlation(native_handle());
    }

    /// Writes the tally to a binary stream, whose state then tells whether that worked.
    NEXTEV_DETAIL_THROWS std::ostream &save(std::ostream &out) const {
        return detail::write_state(out, nextev_tally_save, native_handle());
    }
    /// Replaces the values with those of a tally that was saved, on any machine.
    NEXTEV_DETAIL_THROWS bool load(std::istream &in) {
        return detail::load_state(in, nextev_tally_load, native_handle());
    }

private:
    detail::handle<nextev_tally> tally_;
};

} // namespace nextev
