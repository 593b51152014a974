// Owning a handle together with the user's values, whose code may call their container or destroy
// it at any moment.
#pragma once

#include "calls.hpp"
#include "pool.hpp"

namespace nextev::detail {

// It outlives its container for as long as a call is open.
template <class Handle> struct owned_state {
    pool held;
    std::size_t open_calls = 0;
    // Set while values are destroyed wholesale, and for good once the container has gone.
    bool is_discarding = false;
    Handle **cached = nullptr;  // the container's copy of `library`, or null once it has gone
    std::shared_ptr<void> self; // set when the container goes during a call
    handle<Handle> library;

    void discard_values() noexcept { held.clear(); }
};

// Keeps a state alive. It is a plain count, since an atomic one would cost more than a post.
template <class State> class open_call {
public:
    explicit open_call(State &state) noexcept : state_(state) { state.open_calls++; }
    open_call(const open_call &) = delete;
    ~open_call() {
        if (--state_.open_calls == 0 && !state_.cached) let_go(state_);
    }
    State *operator->() const noexcept { return &state_; }
    State &operator*() const noexcept { return state_; }

private:
    NEXTEV_DETAIL_COLD static void let_go(State &state) noexcept {
        std::exchange(state.self, nullptr);
    }
    State &state_;
};

// While its values are discarded it has no handle, so that the library refuses whatever their
// destructors ask for, and it keeps quiet about those refusals.
template <class Handle, class State> class owner {
protected:
    NEXTEV_DETAIL_THROWS explicit owner(Handle *(*create)(nextev_clock), nextev_clock clock)
        : state_(std::make_shared<State>()) {
        handle_ = create(clock);
        state_->library = own(handle_);
        state_->cached = &handle_;
    }
    owner(owner &&other) noexcept { adopt(other); }
    owner &operator=(owner &&other) noexcept {
        owner next(std::move(other));
        if (close()) adopt(next);
        return *this;
    }
    ~owner() { close(); }

    // Calls `how`, which destroys values. This object may have gone afterwards.
    template <class F> void discard(F how) noexcept {
        const open_call state(*state_);
        state->is_discarding = true;
        handle_ = nullptr;
        how(*state);
        if (state->cached && !state->held.is_closed) {
            state->is_discarding = false;
            *state->cached = state->library.get();
        }
    }

    NEXTEV_DETAIL_THROWS bool check(nextev_status status) const {
        return status == NEXTEV_OK || (!(state_ && state_->is_discarding) && detail::check(status));
    }
    NEXTEV_DETAIL_THROWS bool found(nextev_status status) const {
        return status != NEXTEV_EMPTY && status != NEXTEV_NOT_FOUND && check(status);
    }

    std::shared_ptr<State> state_;
    Handle *handle_ = nullptr;

private:
    void adopt(owner &other) noexcept {
        state_ = std::move(other.state_);
        handle_ = std::exchange(other.handle_, nullptr);
        if (state_) state_->cached = &handle_;
    }

    // False if a value's destructor has destroyed this object, or given it another state.
    bool close() noexcept {
        if (!state_) return true;
        const std::shared_ptr<State> state = state_;
        state->held.is_closed = true;
        discard([](State &it) { it.discard_values(); });
        if (state->cached != &handle_) return false;
        state->cached = nullptr;
        state_ = nullptr;
        if (state->open_calls > 0) state->self = state;
        return true;
    }
};

} // namespace nextev::detail
