/// \file
/// Servers for processes, and the guard that releases them.
#pragma once

#include "detail/desk.hpp"

namespace nextev {

namespace detail {

class NEXTEV_DETAIL_THROWS acquisition;

// Takes any number. One that is no count becomes 0, which is refused.
struct unit_count {
    std::size_t value;
    template <class U>
    requires std::is_convertible_v<U, number<std::size_t>> unit_count(const U &given)
        : value(number<std::size_t>(given).fits ? number<std::size_t>(given).value : 0) {}
};

} // namespace detail

/// What a request for servers gives. It releases them when it is destroyed or assigned to.
class NEXTEV_DETAIL_THROWS guard {
public:
    /// Makes a guard that holds nothing.
    guard() = default;
    /// Takes over the other's servers. A preemption is still told to the process that asked for
    /// them.
    guard(guard &&other) noexcept
        : desk_(std::move(other.desk_)), claim_(std::exchange(other.claim_, nullptr)),
          why_(other.why_) {}
    /// Releases its own servers, and takes over the other's.
    guard &operator=(guard other) noexcept {
        return std::swap(desk_, other.desk_), std::swap(claim_, other.claim_),
               std::swap(why_, other.why_), *this;
    }
    /// Releases the servers.
    ~guard() { release(); }

    /// Says whether it holds its servers now.
    explicit operator bool() const noexcept { return claim_ && claim_->why == wake::done; }
    /// Says why the request ended, or gives wake::preempted if the servers were taken away since.
    wake why() const noexcept { return claim_ ? claim_->why : why_; }
    /// Releases the servers now, if it holds any.
    void release() noexcept {
        if (!claim_) return;
        why_ = claim_->why;
        desk_->drop(*std::exchange(claim_, nullptr));
        if (desk_->home) desk_->home->post_woken();
    }

private:
    friend class detail::acquisition;

    detail::counted<detail::desk> desk_;
    detail::claim *claim_ = nullptr;
    wake why_ = wake::refused;
};

/// The options of servers::acquire, such as `{.priority = 1, .patience = 5.0}`.
template <class Time = std::int64_t> struct acquire_options {
    /// The higher priority is served first.
    double priority = 0;
    /// How many servers are wanted. They are given, and released, all together.
    detail::unit_count units = 1;
    /// How long to wait at most.
    detail::patience<Time> patience = {};
    /// Whether to evict holders of lower priority, the weakest first. They are evicted only if the
    /// request is then granted at once. Otherwise it waits like any other.
    bool preempt = false;
};

namespace detail {

// It has the guard from the start, so that a process which is destroyed between its grant and its
// turn to run gives the servers back.
class [[nodiscard]] acquisition final : public station_wait<acquisition, desk> {
public:
    template <class Time>
    acquisition(counted<desk> at, const acquire_options<Time> &options) noexcept
        : station_wait(std::move(at), options.patience), priority_(options.priority),
          units_(options.units.value), preempts_(options.preempt) {}

    nextev_status check(const strand &it) const noexcept {
        return units_ > 0 && !std::isnan(priority_) ? station_wait::check(it)
                                                    : NEXTEV_INVALID_ARGUMENT;
    }
    nextev_status join(strand &it) {
        guard_.desk_ = at_, guard_.claim_ = &at_->new_claim(it, priority_, units_);
        return at_->request(*guard_.claim_, *this, preempts_);
    }
    guard await_resume() noexcept {
        if (why_ != wake::done) guard_.release(), guard_.why_ = why_;
        return std::move(guard_);
    }

private:
    void leave() noexcept override { at_->drop(*std::exchange(guard_.claim_, nullptr)); }

    guard guard_;
    double priority_;
    std::size_t units_;
    bool preempts_;
};

} // namespace detail

/// Identical servers, and a line of processes that wait for them.
///
/// The line is strict, so nobody is served while the first in it does not fit. A holder that is
/// evicted loses all its servers and leaves. Its present wait ends with wake::preempted, whatever
/// it waits for. If that wait is over already, the next one ends so, unless the guard has gone by
/// then.
///
/// A reset of the simulation keeps the number on duty and the line's limit.
template <class Time = std::int64_t> class NEXTEV_DETAIL_THROWS servers {
    using amount = detail::number<std::size_t>;

public:
    /// Makes so many idle servers, and an empty line with no limit.
    servers(simulation<Time> &source, amount count, discipline order = discipline::fifo)
        : station_(source, count, order) {}

    /// Waits for servers, and gives a nextev::guard. A full line answers wake::refused. A request
    /// for more servers than are on duty waits for set_servers().
    detail::acquisition acquire(const acquire_options<Time> &options = {}) const noexcept {
        return {station_.shared(), options};
    }

    /// Sets the number on duty, as a new shift or a repair does. If that is fewer than are busy,
    /// the holders finish their work.
    void set_servers(amount count) { set_on_duty(count, false); }
    /// Leaves only `working` servers on duty, and evicts the weakest holders until the rest fit.
    void break_down(amount working = 0) { set_on_duty(working, true); }
    /// Sets how many may wait. With 0 nobody may, and the default is NEXTEV_UNLIMITED.
    void set_line_limit(amount limit) {
        if (detail::check(limit.fits ? nextev_resource_set_line_limit(get(), limit.value)
                                     : NEXTEV_INVALID_ARGUMENT))
            station_.get()->line_limit = limit.value;
    }
    /// Seeds a random line.
    void set_seed(std::uint64_t seed) { detail::check(nextev_resource_set_seed(get(), seed)); }

    /// Counts the servers that are held.
    std::size_t busy() const noexcept { return nextev_resource_busy(get()); }
    /// Counts the requests in line.
    std::size_t waiting() const noexcept { return nextev_resource_waiting(get()); }
    /// Gives the servers' statistics, utilisation among them.
    resource_stats server_stats() const {
        return detail::read_stats<resource_stats>(nextev_resource_server_stats, get());
    }
    /// Gives the line's statistics. A wait in line that did not succeed counts as withdrawn.
    queue_stats line_stats() const {
        return detail::read_stats<queue_stats>(nextev_resource_line_stats, get());
    }
    /// Starts the statistics afresh, as after a warm-up.
    void reset_stats() { detail::check(nextev_resource_reset_stats(get())); }
    /// Gives the statistics as two lines of text: headings, then values.
    std::string report(const std::string &title) const {
        return detail::read_report(nextev_resource_report, get(), title);
    }

private:
    nextev_resource *get() const noexcept {
        return station_.get() ? station_.get()->get() : nullptr;
    }

    void set_on_duty(amount count, bool evicts) {
        if (!detail::check(count.fits ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT)) return;
        station_.change([&](detail::desk &it) {
            // The evictions come first, so that no server counts as working overtime.
            if (evicts) it.evict_down_to(count.value);
            nextev_resource_set_servers(it.get(), it.on_duty = count.value), it.serve();
        });
    }

    detail::station_handle<detail::desk> station_;
};

} // namespace nextev
