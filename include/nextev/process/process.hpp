/// \file
/// The handle of a process.
#pragma once

#include "detail/wait.hpp"
#include "task.hpp"

namespace nextev {

namespace detail {

class [[nodiscard]] NEXTEV_DETAIL_THROWS join final : public wait<join> {
public:
    // The handle does not know the clock.
    join(counted<strand> target, limit in_ticks, limit in_f64) noexcept
        : wait({}), target_(std::move(target)), limits_{in_f64, in_ticks} {}

    nextev_status check(const strand &it) noexcept {
        limit_ = limits_[it.home->has_ticks];
        const bool is_foreign = target_ && target_->is_alive && target_->home != it.home;
        return is_foreign || target_.get() == &it ? NEXTEV_INVALID_ARGUMENT : NEXTEV_OK;
    }
    nextev_status start(strand &) noexcept {
        if (target_ && target_->is_alive)
            place_.wait = this, target_->joiners.push_back(place_);
        else
            end(target_ && target_->has_returned ? wake::done : wake::refused);
        return NEXTEV_OK;
    }

private:
    void leave() noexcept override { place_.unlink(); }

    counted<strand> target_;
    limit limits_[2];
    joiner place_;
};

} // namespace detail

/// Names a process. It may be copied, and may outlive the process and the simulation. The process
/// goes on when its last handle has gone.
class NEXTEV_DETAIL_THROWS process {
public:
    /// Makes a handle that names no process, and acts as that of a cancelled one.
    process() = default;

    /// Says whether the process has ended, in any way.
    bool done() const noexcept { return !strand_ || !strand_->is_alive; }

    /// Ends the process's present wait with wake::interrupted. If that wait is over already, it
    /// ends the next one, even one that could succeed at once. Each call ends one wait. Returns
    /// false if the process has ended.
    bool interrupt() const {
        if (done()) return false;
        detail::strand &it = *strand_.get();
        it.home->change(
            [&it] { it.waiting ? it.waiting->give_up(wake::interrupted) : void(it.interrupts++); });
        return true;
    }

    /// Destroys the process with its variables, so that its guards release their servers. A process
    /// that cancels itself runs on to its next `co_await`, and is destroyed there. Returns false if
    /// it had ended.
    bool cancel() const {
        if (done()) return false;
        detail::strand &it = *strand_.get();
        it.home->change([&it] { it.home->destroy(it); });
        return true;
    }

    /// Waits for the process to end, as `co_await` on this handle does. It gives wake::refused if
    /// the process was cancelled, or ended with an exception.
    detail::join join() const noexcept { return {strand_, {}, {}}; }
    /// Waits for the process to end, for at most `patience`.
    template <class Number> detail::join join(Number patience) const {
        const detail::patience<double> real(patience);
        if constexpr (std::is_integral_v<Number>) {
            return {strand_, detail::patience<std::int64_t>(patience), real};
        } else {
            const std::int64_t ticks = patience >= 0x1p63 ? INT64_MAX
                                       : patience >= 0    ? std::int64_t(patience)
                                       : patience < 0     ? -1
                                                          : NEXTEV_NO_TIME;
            return {strand_, detail::limit(ticks), real};
        }
    }
    /// Does as join().
    detail::join operator co_await() const noexcept { return join(); }

private:
    template <class Time> friend class simulation;
    detail::counted<detail::strand> strand_;
};

} // namespace nextev
