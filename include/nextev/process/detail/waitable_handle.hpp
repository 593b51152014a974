// How the user's servers, condition, container or store owns its state.
#pragma once

#include "../simulation.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

// It is empty if it was moved from, or if making it was refused.
template <class State> class waitable_handle {
public:
    template <class Time, class... Arguments>
    explicit waitable_handle(simulation<Time> &source, Arguments... arguments) {
        scheduler *const its_scheduler = source.its_scheduler();
        if (!check(its_scheduler ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT)) return;
        const counted<State> made(new State(*its_scheduler, arguments...));
        if (!made->is_usable()) return;
        state_ = made;
        its_scheduler->add(*state_);
    }
    waitable_handle(waitable_handle &&) noexcept = default;
    waitable_handle &operator=(waitable_handle other) noexcept {
        std::swap(state_, other.state_);
        return *this;
    }
    ~waitable_handle() {
        event_poster *const poster = state_ ? state_->poster() : nullptr;
        if (!poster) return;
        const open_call alive(poster->state);
        state_->close();
        state_->reset();
        poster->post_queued();
    }

    const counted<State> &share() const noexcept { return state_; }
    State *get() const noexcept { return state_.get(); }

    // Makes a change that may end waits.
    template <class F> void change(F make) const {
        if (!check(state_ ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT)) return;
        const auto make_and_tell = [&make, state = state_] {
            make(*state);
            state->tell_watchers();
        };
        if (event_poster *const poster = state_->poster())
            poster->change(make_and_tell);
        else
            make_and_tell();
    }
    void reset_stats() const {
        change([](State &it) { it.reset_stats(); });
    }

private:
    counted<State> state_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
