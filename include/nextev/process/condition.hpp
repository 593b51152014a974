/// \file
/// Waiting until somebody says so.
#pragma once

#include "detail/station.hpp"

namespace nextev {

namespace detail {

struct NEXTEV_DETAIL_THROWS sleepers final : station {
    wait_line<blocker> line;

    template <class Time> explicit sleepers(simulation<Time> &source) : line(source) {}
    bool is_usable() const noexcept { return line.get(); }
    void reset() noexcept override { nextev_queue_list_reset(line.get()); }
    void refuse_all() noexcept override { line.refuse_all(); }
};

class [[nodiscard]] NEXTEV_DETAIL_THROWS sleep final : public station_wait<sleep, sleepers> {
public:
    sleep(counted<sleepers> at, limit most) noexcept : station_wait(std::move(at), most) {}
    nextev_status join(strand &) noexcept { return at_->line.join(this); }

private:
    void leave() noexcept override { at_->line.leave(this); }
};

} // namespace detail

/// A line of processes that wait until they are notified. A notification that finds nobody waiting
/// is forgotten.
template <class Time = std::int64_t> class NEXTEV_DETAIL_THROWS condition {
public:
    /// Makes a condition that nobody waits for.
    explicit condition(simulation<Time> &source) : station_(source) {}

    /// Waits for a notification, for at most `patience` if that is given.
    detail::sleep wait(detail::patience<Time> patience = {}) const noexcept {
        return {station_.shared(), patience};
    }
    /// Wakes the process that has waited longest. Returns false if none waits.
    bool notify_one() { return notify(1) > 0; }
    /// Wakes every process that waits, in the order in which they came, and returns how many.
    std::size_t notify_all() { return notify(SIZE_MAX); }

    /// Counts the processes that wait.
    std::size_t waiting() const noexcept { return nextev_queue_list_len(line()); }
    /// Gives the line's statistics. A wait that did not succeed counts as withdrawn.
    queue_stats stats() const {
        return detail::read_stats<queue_stats>(nextev_queue_list_stats, line());
    }
    /// Starts the statistics afresh, as after a warm-up.
    void reset_stats() { detail::check(nextev_queue_list_reset_stats(line())); }
    /// Gives the statistics as two lines of text: headings, then values.
    std::string report(const std::string &title) const {
        return detail::read_report(nextev_queue_list_report, line(), title);
    }

private:
    nextev_queue_list *line() const noexcept {
        return station_.get() ? station_.get()->line.get() : nullptr;
    }

    std::size_t notify(std::size_t most) {
        std::size_t count = 0;
        station_.change([&](detail::sleepers &it) {
            for (; count < most && it.line.first(); count++) it.line.serve(it.line.first());
        });
        return count;
    }

    detail::station_handle<detail::sleepers> station_;
};

} // namespace nextev
