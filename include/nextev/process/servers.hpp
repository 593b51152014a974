/// \file
/// Servers for processes.
#pragma once

#include "../resource.hpp"
#include "detail/server_waits.hpp"
#include "detail/waitable_handle.hpp"

namespace nextev {

namespace detail {

// Takes any number. One that is no count becomes 0, which is refused.
struct unit_count {
    std::size_t value;
    template <class U>
    requires std::is_convertible_v<U, number<std::size_t>> unit_count(const U &given)
        : value(number<std::size_t>(given).fits ? number<std::size_t>(given).value : 0) {}
};

// Options that are written in the call itself. They are acquire_options, but for a priority that
// may be an int: braces refuse to narrow one, and acquire_options must keep its double.
// Braces suit both, so the overloads for acquire_options are templates, which lose a tie.
template <class Time> struct options_in_braces {
    number<double> priority = 0;
    unit_count units = 1;
    detail::patience<Time> patience = {};
    bool preempt = false;
};

} // namespace detail

/// The options of servers::use and servers::acquire, such as `{.priority = 1, .patience = 5.0}`.
template <class Time = std::int64_t> struct acquire_options {
    /// The higher priority is served first.
    double priority = 0;
    /// How many servers are wanted. They are given, and released, all together.
    detail::unit_count units = 1;
    /// How long to wait at most.
    detail::patience<Time> patience = {};
    /// Whether to evict holders of lower priority, the weakest first. They are evicted only if the
    /// request is then granted at once. So it must be first in line, and a random line must be
    /// empty. Otherwise it waits like any other. The victim may be a guard of the same process.
    bool preempt = false;
};

NEXTEV_DETAIL_BEGIN_THROWS

template <class Time> class condition;

/// Identical servers, and a line of processes that wait for them.
///
/// The line is strict, so nobody is served while the first in it does not fit. A holder that is
/// evicted loses all its servers. If it had them by use(), it goes back to the line. If it had them
/// by acquire(), it leaves, and its present wait ends with wake::preempted, whatever that is for.
/// If it is not waiting just then, its next wait ends so, unless it has released the guard by then.
///
/// A reset of the simulation keeps the number on duty and the line's limit.
template <class Time = std::int64_t> class servers {
    using amount = detail::number<std::size_t>;
    using when = detail::number<Time>;
    using using_servers = detail::awaitable<detail::use_wait<Time>>;
    using acquiring = detail::awaitable<detail::acquire_wait>;

public:
    /// Makes this many idle servers, and an empty line with no limit.
    servers(simulation<Time> &source, amount count, discipline order = discipline::fifo)
        : state_(source, count, order) {}

    /// Waits for servers as acquire() does, works with them for `length`, releases them, and gives
    /// a nextev::use_result.
    ///
    /// If it is evicted, it goes back to the line ahead of the others of its priority, even if that
    /// is full, and does the rest of its work when it is served again. The process is not told, and
    /// the patience covers only the first wait. An interrupt ends it early, and so does the loss of
    /// servers that the process holds by a guard. If it is served so late that its work would end
    /// after the greatest time that the clock can hold, it ends at that time with wake::refused.
    template <class = void>
    using_servers use(when length, const acquire_options<Time> &options) const noexcept {
        return {state_.share(), options, length.time()};
    }
    /// Does the same with options in braces.
    using_servers use(when length, const detail::options_in_braces<Time> &options) const noexcept {
        return {state_.share(), options, length.time()};
    }
    /// Does the same with no options.
    using_servers use(when length) const noexcept { return use(length, {}); }

    /// Waits for servers, and gives a nextev::guard. A full line answers wake::refused. A request
    /// for more servers than are on duty waits for set_servers().
    template <class = void> acquiring acquire(const acquire_options<Time> &options) const noexcept {
        return {state_.share(), options};
    }
    /// Does the same with options in braces.
    acquiring acquire(const detail::options_in_braces<Time> &options) const noexcept {
        return {state_.share(), options};
    }
    /// Does the same with no options.
    acquiring acquire() const noexcept { return acquire({}); }

    /// Sets the number on duty, as a new shift or a repair does. If that is fewer than are busy,
    /// the holders finish their work.
    void set_servers(amount count) { set_on_duty(count, false); }
    /// Leaves only `working` servers on duty, and evicts the weakest holders until the rest fit.
    void break_down(amount working = 0) { set_on_duty(working, true); }
    /// Gives a new priority to the process's requests here, whether they wait or hold. One that
    /// waits moves as if it had just arrived, and its wait runs on. Nobody is evicted. Returns
    /// false if the process has no request here.
    bool set_priority(const process &whose, double priority) {
        if (!detail::check(std::isnan(priority) ? NEXTEV_INVALID_ARGUMENT : NEXTEV_OK))
            return false;
        bool has_any = false;
        state_.change([&](detail::servers_state &it) {
            has_any = whose.state_ && it.set_priority(*whose.state_, priority);
        });
        return has_any;
    }
    /// Sets how many may wait. With 0 nobody may, and the default is NEXTEV_UNLIMITED.
    void set_line_limit(amount limit) {
        detail::check(limit.fits ? nextev_resource_set_line_limit(get(), limit.value)
                                 : NEXTEV_INVALID_ARGUMENT);
    }
    /// Seeds a random line.
    void set_seed(std::uint64_t seed) { detail::check(nextev_resource_set_seed(get(), seed)); }

    /// Counts the servers that are on duty.
    std::size_t on_duty() const noexcept { return state_.get() ? state_.get()->on_duty() : 0; }
    /// Counts the servers that are held, which may be more than are on duty after a shift's end.
    std::size_t busy() const noexcept { return nextev_resource_busy(get()); }
    /// Counts the servers that are on duty and not held.
    std::size_t idle() const noexcept { return state_.get() ? state_.get()->idle() : 0; }
    /// Counts the requests in line.
    std::size_t waiting() const noexcept { return nextev_resource_waiting(get()); }
    /// Gives the servers' statistics, utilisation among them.
    resource_stats server_stats() const {
        return detail::read_stats<resource_stats>(nextev_resource_server_stats, get());
    }
    /// Gives the line's statistics. A wait in line that did not succeed counts as withdrawn. A use
    /// that is sent back to the line adds to its length, but has no second wait.
    queue_stats line_stats() const {
        return detail::read_stats<queue_stats>(nextev_resource_line_stats, get());
    }
    /// Starts the statistics afresh, as after a warm-up.
    void reset_stats() { state_.reset_stats(); }
    /// Gives the statistics as two lines of text: headings, then values.
    std::string report(const std::string &title) const {
        return detail::read_report(nextev_resource_report, get(), title);
    }

private:
    friend class condition<Time>;

    nextev_resource *get() const noexcept {
        return state_.get() ? state_.get()->resource() : nullptr;
    }

    void set_on_duty(amount count, bool evicts) {
        if (!detail::check(count.fits ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT)) return;
        state_.change([&](detail::servers_state &it) { it.set_on_duty(count.value, evicts); });
    }

    detail::waitable_handle<detail::servers_state> state_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev
