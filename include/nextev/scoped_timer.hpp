/// \file
/// A timer that cancels its event.
#pragma once

#include "basic_calendar.hpp"

namespace nextev {

/// Cancels its event when it is destroyed or assigned to. It may outlive the calendar. Once the
/// calendar has been loaded, a timer from before holds no event.
class scoped_timer {
public:
    /// Makes a timer that holds no event.
    scoped_timer() = default;
    /// Takes charge of an event of this calendar.
    template <class Time>
    scoped_timer(basic_calendar<Time> &owner, token event) noexcept
        : state_(owner.state_), loads_(owner.state_ ? owner.state_->loads : 0), token_(event) {}
    /// Takes over the other's event.
    scoped_timer(scoped_timer &&other) noexcept
        : state_(std::move(other.state_)), loads_(other.loads_), token_(other.release()) {}
    /// Cancels its own event, and takes over the other's.
    scoped_timer &operator=(scoped_timer other) noexcept {
        state_.swap(other.state_);
        std::swap(loads_, other.loads_);
        std::swap(token_, other.token_);
        return *this;
    }
    /// Cancels the event. No exception can leave here, so one from a cancel callback or the trace
    /// hook is dropped. To see it, call cancel() first.
    NEXTEV_DETAIL_THROWS ~scoped_timer() {
#ifdef NEXTEV_DETAIL_EXCEPTIONS
        try {
            cancel();
        } catch (...) {
        }
#else
        if (const auto state = current(); state && cancel_in(*state) == NEXTEV_STOPPED)
            detail::take_failure(state->library.get());
#endif
    }

    /// Gives the event's token.
    token get() const noexcept { return token_; }
    /// Leaves the event to run, and gives its token.
    token release() noexcept { return std::exchange(token_, token{}); }
    /// Says whether the event has neither been taken nor cancelled.
    bool is_pending() const noexcept {
        const auto state = current();
        return state && nextev_calendar_is_pending(state->library.get(), nextev_token(token_));
    }
    /// Cancels the event now. Returns false if it is not pending.
    NEXTEV_DETAIL_THROWS bool cancel() {
        const auto state = current();
        return state && detail::rethrow(state->library.get(), cancel_in(*state)) == NEXTEV_OK;
    }

private:
    // The calendar's state, if the token still means what it did.
    std::shared_ptr<detail::calendar_state> current() const noexcept {
        auto state = state_.lock();
        return state && !state->is_discarding && state->loads == loads_ ? state : nullptr;
    }
    nextev_status cancel_in(detail::calendar_state &state) {
        return nextev_calendar_cancel(state.library.get(), nextev_token(release()));
    }

    std::weak_ptr<detail::calendar_state> state_;
    std::uint64_t loads_ = 0;
    token token_{};
};

} // namespace nextev
