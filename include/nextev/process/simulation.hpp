/// \file
/// The calendar that runs processes.
#pragma once

#include "../calendar.hpp"
#include "process.hpp"

namespace nextev {

namespace detail {

class [[nodiscard]] NEXTEV_DETAIL_THROWS hold final : public wait<hold> {
public:
    hold(const world *home, limit length) noexcept : wait(length), home_(home) { is_hold = true; }

    nextev_status check(const strand &it) const noexcept {
        return it.home == home_ ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT;
    }
    nextev_status start(strand &) const noexcept { return NEXTEV_OK; }

private:
    void leave() noexcept override {}
    const world *home_;
};

template <class Station> class NEXTEV_DETAIL_THROWS station_handle;

} // namespace detail

/// A calendar that also runs processes, so that they mix with its events. Their events have
/// priority 0.
///
/// An exception that leaves a process destroys it, and comes out of the run, which can be called
/// again. A process whose event is cancelled, as by `cancel_all`, is destroyed. `reset` and
/// `reset_to` destroy every process, empty the servers, lines and stores, restart their statistics,
/// and give containers their first amounts. A simulation cannot be saved.
template <class Time> class simulation : public calendar<Time> {
    using base = calendar<Time>;
    using when = detail::number<Time>;

public:
    /// Makes a simulation at time 0.
    simulation() {
        if (this->handle_)
            this->state_->processes =
                std::make_unique<detail::world>(*this->state_, !std::is_same_v<Time, double>);
    }

    /// Makes a process of a task. It starts at the present time, behind the events pending now.
    template <class T> process spawn(task<T> body) {
        process it;
        detail::world *const running = home();
        if (!this->check(running && body.promise_ ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT)) return it;
        running->change(
            [&] { it.strand_ = running->spawn(*body.promise_), body.promise_ = nullptr; });
        return it;
    }

    /// Waits for a length of time. With 0, it lets the events that are due now run first.
    detail::hold hold(when length) const noexcept { return {home(), detail::limit(length.time())}; }

    /// Counts the processes that have not ended.
    std::size_t processes() const noexcept { return home() ? home()->living_count : 0; }
    /// Counts the processes that wait for anything but a hold. After a run that ran out of events,
    /// they are the ones that nothing will wake. It looks at every process.
    std::size_t blocked() const noexcept {
        std::size_t count = 0;
        if (home())
            home()->living.for_each([&](auto &it) { count += it.waiting && !it.waiting->is_hold; });
        return count;
    }

    /// \cond
    bool step() { return catch_up(), base::step(); }
    outcome run() { return catch_up(), base::run(); }
    outcome run_until(when time) { return catch_up(), base::run_until(time); }
    outcome run_before(when time) { return catch_up(), base::run_before(time); }
    outcome run_at_most(detail::count<std::uint64_t> count) {
        return catch_up(), base::run_at_most(count);
    }
    /// \endcond

private:
    template <class Station> friend class detail::station_handle;

    detail::world *home() const noexcept {
        return this->handle_ ? static_cast<detail::world *>(this->state_->processes.get())
                             : nullptr;
    }
    void catch_up() {
        if (home()) home()->catch_up();
    }
};

} // namespace nextev
