// A wait as the user has it, and as co_await drives it.
#pragma once

#include "scheduler.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

// What `hold`, `acquire` and the others return. A temporary is itself the wait. For one that has a
// name, each co_await makes a copy, so processes may share it, and it need not outlive their waits.
template <class Kind> class [[nodiscard, NEXTEV_DETAIL_MUST_USE]] awaitable final : public Kind {
public:
    using needs_await = void;
    using Kind::Kind;

    bool await_ready() const noexcept { return false; }
    template <class Promise>
    bool await_suspend(std::coroutine_handle<Promise> caller, const char *file = __builtin_FILE(),
                       int line = __builtin_LINE()) {
        process_state &awaiter = *caller.promise().process;
        if (seldom(!awaiter.is(stage::running) || this->has_started()))
            return begin_unusual(awaiter, {file, line});
        awaiter.place = {file, line};
        return Kind::begin(*this, awaiter);
    }

private:
    NEXTEV_DETAIL_COLD bool begin_unusual(process_state & awaiter, source_place place) {
        if (awaiter.is(stage::cancelled)) return true;
        if (this->has_started()) {
            // Another process awaits this very wait, as through std::move.
            scheduler::of(awaiter.poster).refuse_to_go_on(awaiter);
            return true;
        }
        // The user has resumed the process, so nobody else will post its event.
        NEXTEV_DETAIL_ASSERT(awaiter.is(stage::parked));
        awaiter.place = place;
        const bool suspends = Kind::begin(*this, awaiter);
        if (suspends) awaiter.poster.post_queued();
        return suspends;
    }
};

template <class T> constexpr bool is_named_wait = false;
template <class Kind> constexpr bool is_named_wait<awaitable<Kind> &> = true;
template <class Kind> constexpr bool is_named_wait<const awaitable<Kind> &> = true;

// It is no member, since that would need an overload for temporaries, and GCC 12 would move those.
template <class Wait>
requires is_named_wait<Wait> std::remove_cvref_t<Wait>
operator co_await(Wait &&named) { return std::as_const(named); }

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
