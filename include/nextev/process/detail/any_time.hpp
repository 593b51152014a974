// Times of either clock. A task, a guard and a process's handle do not know which clock they have.
#pragma once

#include "../../detail/calls.hpp"
#include "../../detail/number.hpp"

#include <bit>
#include <cfloat>
#include <cmath>
#include <optional>

namespace nextev::detail {

// A time or a length of time: ticks, or the bits of a double. It is one word because a compiler
// copies it from one temporary to the next, which stalls on anything that was written in parts.
class any_time {
public:
    // Makes a length that has no end.
    any_time() = default;
    explicit any_time(std::int64_t ticks) noexcept : bits_(ticks) {}
    // Every NaN becomes the same one, so that none is taken for an endless length.
    explicit any_time(double real) noexcept
        : bits_(std::bit_cast<std::int64_t>(real == real ? real : NAN)) {}

    bool is_endless() const noexcept { return bits_ == INT64_MAX; }
    template <class Time> Time as() const noexcept { return std::bit_cast<Time>(bits_); }
    std::int64_t ticks() const noexcept { return bits_; }
    double real() const noexcept { return as<double>(); }

private:
    std::int64_t bits_ = INT64_MAX;
};

// A parameter that takes a time, an optional one or nothing.
template <class Time> struct patience : any_time {
    patience() = default;
    patience(std::nullopt_t) noexcept {}
    template <class U>
    requires std::is_convertible_v<U, number<Time>> patience(U &&given)
        : any_time(number<Time>(std::forward<U>(given)).time()) {}
    template <class U>
    patience(const std::optional<U> &given)
        : any_time(given ? any_time(patience(*given)) : any_time()) {}
};

// The clock of a calendar.
struct any_clock {
    nextev_calendar *calendar;
    bool has_ticks;

    any_time now() const noexcept {
        return has_ticks ? any_time(nextev_calendar_now(calendar))
                         : any_time(std::bit_cast<std::int64_t>(nextev_calendar_now_f64(calendar)));
    }
    // For one who knows the clock.
    template <class Time> Time now_as() const noexcept {
        return NEXTEV_DETAIL_TWIN(calendar_now)(calendar);
    }
    bool is_before(any_time one, any_time other) const noexcept {
        return has_ticks ? one.ticks() < other.ticks() : one.real() < other.real();
    }

    // Refuses a length that is negative or no number.
    nextev_status check_length(any_time length) const noexcept {
        if (length.is_endless()) return NEXTEV_OK;
        if (has_ticks ? length.ticks() >= 0 : length.real() >= 0) return NEXTEV_OK;
        const bool is_number = has_ticks ? length.ticks() != NEXTEV_NO_TIME : length.real() < 0;
        return is_number ? NEXTEV_TIME_IN_PAST : NEXTEV_INVALID_TIME;
    }
    // Whether the clock goes as far as this length from now.
    bool reaches(any_time length) const noexcept {
        if (has_ticks) return now().ticks() <= INT64_MAX - length.ticks();
        // Anything less is lost in rounding where a sum could overflow.
        return length.real() < 0x1p970 || std::isfinite(now().real() + length.real());
    }
    // A patience that lasts to the last tick, or past the end of the clock, is no limit.
    bool can_run_out(any_time limit) const noexcept {
        if (limit.is_endless()) return false;
        return reaches(has_ticks ? any_time(limit.ticks() + 1) : limit);
    }
    // The time after this length, or else the end of the clock.
    any_time after(any_time length) const noexcept {
        if (has_ticks)
            return any_time(reaches(length) ? now().ticks() + length.ticks() : INT64_MAX);
        return any_time(reaches(length) ? now().real() + length.real() : DBL_MAX);
    }
};

} // namespace nextev::detail
