/// \file
/// The handle of a process.
#pragma once

#include "detail/awaitable.hpp"
#include "task.hpp"

namespace nextev {

namespace detail {
NEXTEV_DETAIL_BEGIN_THROWS

// A wait for a process to end.
class join_wait : public linked_wait {
public:
    // The handle does not know the clock, so the patience comes for both.
    explicit join_wait(const counted<process_state> &target, any_time in_ticks = {},
                       any_time in_f64 = {}) noexcept
        : linked_wait(any_time()), target_(target), in_ticks_(in_ticks), in_f64_(in_f64) {}

    nextev_status check(const process_state &joiner) noexcept {
        patience_ = joiner.poster.clock.has_ticks ? in_ticks_ : in_f64_;
        const bool is_foreign = is_target_alive() && &target_->poster != &joiner.poster;
        return is_foreign || target_.get() == &joiner ? NEXTEV_INVALID_ARGUMENT : NEXTEV_OK;
    }
    nextev_status start() noexcept {
        if (is_target_alive()) {
            target_->joiners.push_back(*this);
            note_blocked();
        } else {
            end_at_once(target_ && target_->has_returned ? wake::done : wake::refused);
        }
        return NEXTEV_OK;
    }
    wait_subject subject() const noexcept override {
        return {.text = "for the end of a process", .process = target_.get()};
    }

protected:
    join_wait(const join_wait &) = default;
    ~join_wait() = default;

private:
    bool is_target_alive() const noexcept { return target_ && target_->is_alive(); }
    void leave() noexcept override { unlink(); }

    counted<process_state> target_;
    any_time in_ticks_;
    any_time in_f64_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace detail

NEXTEV_DETAIL_BEGIN_THROWS

template <class Time> class servers;

/// Names a process. It may be copied, and may outlive the process and the simulation. The process
/// keeps running even if no handle to it is left.
class process {
    using joining = detail::awaitable<detail::join_wait>;

public:
    /// Makes a handle that names no process, and acts as that of a cancelled one.
    process() = default;

    /// Says whether the process has ended, in any way.
    bool done() const noexcept { return !state_ || !state_->is_alive(); }

    /// Ends the process's present wait with wake::interrupted. If that wait is over already, it
    /// ends the next one, even one that could succeed at once. Each call ends one wait. Returns
    /// false if the process has ended.
    bool interrupt() const { return apply(&detail::scheduler::interrupt); }

    /// Destroys the process with its variables, so that its guards release their servers. A process
    /// that cancels itself runs on to its next `co_await`, and is destroyed there. Returns false if
    /// it had ended.
    bool cancel() const { return apply(&detail::scheduler::cancel); }

    /// Waits for the process to end, as `co_await` on this handle does. It gives wake::refused if
    /// the process was cancelled, or ended with an exception.
    joining join() const noexcept { return joining(state_); }
    /// Waits for the process to end, for at most `patience`. A handle does not know its clock, so
    /// with ticks a fraction is dropped, even under NEXTEV_STRICT.
    template <class Number> joining join(Number patience) const {
        const detail::patience<double> real(patience);
        if constexpr (std::is_integral_v<Number>) {
            return joining(state_, detail::patience<std::int64_t>(patience), real);
        } else {
            const std::int64_t ticks = patience >= 0x1p63 ? INT64_MAX
                                       : patience >= 0    ? std::int64_t(patience)
                                       : patience < 0     ? -1
                                                          : NEXTEV_NO_TIME;
            return joining(state_, detail::any_time(ticks), real);
        }
    }
    /// Does as join().
    joining operator co_await() const noexcept { return join(); }

private:
    template <class Time> friend class simulation;
    template <class Time> friend class servers;

    bool apply(void (detail::scheduler::*action)(detail::process_state &)) const {
        if (done()) return false;
        detail::process_state &it = *state_;
        detail::scheduler &its_scheduler = detail::scheduler::of(it.poster);
        its_scheduler.change([&] { (its_scheduler.*action)(it); });
        return true;
    }

    detail::counted<detail::process_state> state_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev
