// A timer that cancels its event.
#pragma once

#include "basic_calendar.hpp"

namespace nextev {

// Cancels its event when it is destroyed or assigned to. It may outlive the calendar.
class scoped_timer {
public:
    // Holds no event.
    scoped_timer() = default;
    // Takes charge of an event of this calendar.
    template <class Time>
    scoped_timer(basic_calendar<Time> &owner, token event) noexcept
        : state_(owner.state_), token_(event) {}
    // Takes over the other's event.
    scoped_timer(scoped_timer &&other) noexcept
        : state_(std::move(other.state_)), token_(other.release()) {}
    // Cancels its own event, and takes over the other's.
    scoped_timer &operator=(scoped_timer other) noexcept {
        state_.swap(other.state_);
        std::swap(token_, other.token_);
        return *this;
    }
    // No exception can leave here, so one from a cancel callback or the trace hook is dropped. To
    // see it, call cancel first.
    ~scoped_timer() {
#ifdef NEXTEV_DETAIL_EXCEPTIONS
        try {
            cancel();
        } catch (...) {
        }
#else
        cancel();
#endif
    }

    // The event's token.
    token get() const noexcept { return token_; }
    // Leaves the event to run.
    token release() noexcept { return std::exchange(token_, token{}); }
    // Whether the event has neither been taken nor cancelled.
    bool is_pending() const noexcept {
        const auto state = state_.lock();
        return state && nextev_calendar_is_pending(state->calendar.get(), nextev_token(token_));
    }
    // Cancels the event now. False if it is not pending.
    bool cancel() {
        const auto state = state_.lock();
        return state &&
               nextev_calendar_cancel(state->calendar.get(), nextev_token(release())) == NEXTEV_OK;
    }

private:
    std::weak_ptr<detail::calendar_state> state_;
    token token_{};
};

} // namespace nextev
