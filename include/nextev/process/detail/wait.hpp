// What every wait does when it is awaited.
#pragma once

#include "../../detail/number.hpp"
#include "world.hpp"

#include <cmath>

namespace nextev::detail {

// How long a wait may last: ticks, or the bits of a double. It is one word because a compiler
// copies it from one temporary to the next, which stalls on anything that was written in parts.
struct limit {
    static constexpr std::int64_t none = INT64_MAX;
    std::int64_t bits = none;

    limit() = default;
    explicit limit(std::int64_t length) noexcept : bits(length) {}
    explicit limit(double length) noexcept
        : bits(std::bit_cast<std::int64_t>(length == length ? length : NAN)) {}

    nextev_status check(const world &home) const noexcept {
        if (bits == none || (home.has_ticks ? bits >= 0 : real() >= 0)) return NEXTEV_OK;
        return (home.has_ticks ? bits != NEXTEV_NO_TIME : real() < 0) ? NEXTEV_TIME_IN_PAST
                                                                      : NEXTEV_INVALID_TIME;
    }
    // A patience that reaches past the end of the clock is none.
    bool can_run_out(const world &home) const noexcept {
        if (bits == none) return false;
        if (!home.has_ticks) return std::isfinite(nextev_calendar_now_f64(home.calendar) + real());
        return nextev_calendar_now(home.calendar) < INT64_MAX - bits;
    }

private:
    double real() const noexcept { return std::bit_cast<double>(bits); }
};

// A parameter that takes a time, an optional one or nothing.
template <class Time> struct patience : limit {
    patience() = default;
    patience(std::nullopt_t) noexcept {}
    template <class U>
    requires std::is_convertible_v<U, number<Time>> patience(U &&given)
        : limit(number<Time>(std::forward<U>(given)).time()) {}
    template <class U>
    patience(const std::optional<U> &given) : limit(given ? limit(patience(*given)) : limit()) {}
};

// `Kind` has `check(strand &)`, which looks for the user's mistakes, and `start(strand &)`, which
// either ends the wait or puts it in a line. Both give a status.
template <class Kind> class NEXTEV_DETAIL_THROWS wait : public blocker {
public:
    bool await_ready() const noexcept { return false; }
    template <class Promise> bool await_suspend(std::coroutine_handle<Promise> caller) {
        return begin(*caller.promise().owner);
    }
    wake await_resume() const noexcept { return why_; }

protected:
    explicit wait(limit most) noexcept : limit_(most) {}
    wait(const wait &) = default;
    ~wait() = default;

    limit limit_;

private:
    // Says whether to suspend.
    bool begin(strand &it) {
        if (!it.is_alive) return true;
        world &home = *it.home;
        Kind &kind = static_cast<Kind &>(*this);
        why_ = wake::refused, is_over_ = false;
        if (!detail::check(kind.check(it)) || !detail::check(limit_.check(home))) return false;
        if (!it.notices.empty()) return it.notices.front().unlink(), why_ = wake::preempted, false;
        if (it.interrupts > 0) return it.interrupts--, why_ = wake::interrupted, false;

        nextev_status status = kind.start(it);
        bool suspends = status == NEXTEV_OK && !is_over_;
        if (suspends) {
            blocked_ = &it, it.waiting = this;
            if (is_hold || limit_.can_run_out(home)) status = home.set_timer(it, limit_.bits);
            if (status != NEXTEV_OK) suspends = false, abandon(wake::refused);
        }
        home.post_woken();
        return !it.is_alive || (detail::check(status) && suspends);
    }
};

} // namespace nextev::detail
