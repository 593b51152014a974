/// \file
/// What a container and a store have in common.
#pragma once

#include "../level.hpp"
#include "detail/stock_state.hpp"
#include "detail/waitable_handle.hpp"

namespace nextev {
NEXTEV_DETAIL_BEGIN_THROWS

template <class Time> class condition;

/// The statistics of a nextev::container or a nextev::store.
///
/// Gets wait in one strict first-come line, and puts in another, so nobody is served while the
/// first in their line does not fit. Each is all or nothing. A wait that did not succeed counts as
/// withdrawn.
template <class State> class basic_stock {
public:
    /// Counts the processes that wait to get.
    std::size_t waiting_to_get() const noexcept { return nextev_queue_list_len(gets()); }
    /// Counts the processes that wait to put.
    std::size_t waiting_to_put() const noexcept { return nextev_queue_list_len(puts()); }
    /// Gives the time-weighted statistics of the amount, or of the number of items.
    summary stats() const { return detail::read_stats<summary>(nextev_level_stats, amount()); }
    /// Gives the statistics of the line of gets.
    queue_stats get_stats() const {
        return detail::read_stats<queue_stats>(nextev_queue_list_stats, gets());
    }
    /// Gives the statistics of the line of puts.
    queue_stats put_stats() const {
        return detail::read_stats<queue_stats>(nextev_queue_list_stats, puts());
    }
    /// Starts all the statistics afresh, as after a warm-up.
    void reset_stats() { state_.reset_stats(); }
    /// Gives the reports of the two lines, one after the other.
    std::string report(const std::string &title) const {
        return detail::read_report(nextev_queue_list_report, gets(), title + ", gets") +
               detail::read_report(nextev_queue_list_report, puts(), title + ", puts");
    }

protected:
    /// \cond
    template <class Time, class... Arguments>
    explicit basic_stock(simulation<Time> &source, Arguments... arguments)
        : state_(source, arguments...) {}
    basic_stock(basic_stock &&) noexcept = default;
    basic_stock &operator=(basic_stock &&) noexcept = default;
    ~basic_stock() = default;

    const detail::counted<State> &share() const noexcept { return state_.share(); }
    nextev_level *amount() const noexcept { return share() ? share()->level() : nullptr; }
    /// \endcond

private:
    template <class Time> friend class condition;

    nextev_queue_list *gets() const noexcept { return share() ? share()->gets.list() : nullptr; }
    nextev_queue_list *puts() const noexcept { return share() ? share()->puts.list() : nullptr; }

    detail::waitable_handle<State> state_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev
