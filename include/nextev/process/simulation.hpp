/// \file
/// The calendar that runs processes.
#pragma once

#include "../calendar.hpp"
#include "detail/report.hpp"
#include "process.hpp"

namespace nextev {

namespace detail {
NEXTEV_DETAIL_BEGIN_THROWS

// A hold is by far the commonest wait, and is in no line. So it is no `wait`, but only a stage of
// its process.
template <class Time> class hold_wait {
public:
    hold_wait(const event_poster *poster, Time length) noexcept
        : poster_(poster), length_(length) {}
    hold_wait(const hold_wait &other) noexcept : hold_wait(other.poster_, other.length_) {}

    wake await_resume() noexcept { return std::exchange(process_, nullptr)->hold_outcome; }

protected:
    bool has_started() const noexcept { return process_; }

    // For await_suspend, whose answer it gives.
    NEXTEV_DETAIL_INLINE static bool begin(hold_wait &it, process_state &process) {
        event_poster &poster = process.poster;
        it.process_ = &process;
        if (seldom(&poster != it.poster_) || seldom(!(it.length_ >= 0)) || process.has_untold()) {
            it.end_at_once();
            return false;
        }
        const nextev_status status = poster.try_post_in(process, it.length_);
        if (seldom(status != NEXTEV_OK)) {
            it.refuse(status);
            return false;
        }
        process.hold_outcome = wake::done;
        process.become(stage::in_hold);
        return true;
    }

private:
    NEXTEV_DETAIL_NOINLINE void end_at_once() {
        const nextev_status status = &process_->poster == poster_
                                         ? poster_->clock.check_length(any_time(length_))
                                         : NEXTEV_INVALID_ARGUMENT;
        if (status == NEXTEV_OK)
            process_->hold_outcome = process_->take_untold();
        else
            refuse(status);
    }
    NEXTEV_DETAIL_COLD void refuse(nextev_status status) {
        process_->hold_outcome = wake::refused;
        fail(status);
    }

    const event_poster *poster_;
    Time length_;
    process_state *process_ = nullptr;
};

template <class State> class waitable_handle;

NEXTEV_DETAIL_END_THROWS
} // namespace detail

NEXTEV_DETAIL_BEGIN_THROWS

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
                std::make_unique<detail::scheduler>(*this->state_, !std::is_same_v<Time, double>);
    }

    /// Makes a process of a task. It starts at the present time, behind the events pending now.
    template <class T> process spawn(task<T> body) {
        process it;
        detail::scheduler *const own = its_scheduler();
        if (!this->check(own && body.promise_ ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT)) return it;
        it.state_ = own->spawn(*body.promise_);
        body.promise_ = nullptr;
        if (own->has_queued()) own->post_queued_or_throw();
        return it;
    }

    /// Waits for a length of time, which counts from the `co_await`. With 0, it lets the events
    /// that are due now run first.
    detail::awaitable<detail::hold_wait<Time>> hold(when length) const noexcept {
        return {its_scheduler(), length.time()};
    }

    /// Counts the processes that have not ended.
    std::size_t processes() const noexcept {
        return its_scheduler() ? its_scheduler()->living_count() : 0;
    }
    /// Counts the processes that wait, other than in a hold or at the work of a servers::use. After
    /// a run that ran out of events, they are the ones that nothing will wake. It looks at every
    /// process.
    std::size_t blocked() const noexcept {
        std::size_t count = 0;
        if (its_scheduler())
            its_scheduler()->for_each_blocked([&count](const detail::wait &) { count++; });
        return count;
    }
    /// Says why a model is stuck. For each line of the source at which processes are blocked(), it
    /// tells how many they are, since when the first has been, and what they wait for. For servers
    /// it adds how many are on duty, and where their holders wait. It is empty if nobody is
    /// blocked. The text is for people to read, and its wording may change.
    std::string report_waits() const {
        return its_scheduler() ? detail::wait_report<Time>::of(*its_scheduler()) : std::string();
    }

    /// Starts afresh the statistics of all its servers, conditions, containers and stores, as after
    /// a warm-up. It does not reach a tally, a level, a list or a resource.
    void reset_stats() {
        detail::scheduler *const own = its_scheduler();
        if (this->check(own ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT))
            own->change([own] { own->reset_stats(); });
    }

    /// \cond
    bool step() { return caught_up().step(); }
    outcome run() { return caught_up().run(); }
    outcome run_until(when time) { return caught_up().run_until(time); }
    outcome run_before(when time) { return caught_up().run_before(time); }
    outcome run_at_most(detail::count<std::uint64_t> count) {
        return caught_up().run_at_most(count);
    }
    /// \endcond

private:
    template <class State> friend class detail::waitable_handle;

    // Null if it was moved from, and while it destroys its processes.
    detail::scheduler *its_scheduler() const noexcept {
        return this->handle_ ? static_cast<detail::scheduler *>(this->state_->processes.get())
                             : nullptr;
    }
    base &caught_up() {
        if (its_scheduler()) its_scheduler()->catch_up();
        return *this;
    }
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev
