// The arithmetic of a container. A tenth has no exact double, so three of them are more than 0.3.
#pragma once

#include <cfloat>
#include <cmath>
#include <optional>

namespace nextev::detail {

// An amount from 0 to a capacity.
class bounded_amount {
public:
    bounded_amount(double capacity, double exact) noexcept
        : capacity_(capacity), value_(exact), turnover_(exact) {}

    double value() const noexcept { return value_; }
    double capacity() const noexcept { return capacity_; }

    // The amount after a put, or with a negative change after a get. Nothing if that does not fit.
    std::optional<bounded_amount> plus(double change) const noexcept {
        const double sum = value_ + change;
        if (!std::isfinite(sum)) return std::nullopt;
        if (change == 0.0) return *this;
        const bool is_put = change > 0;
        // By the value that the user sees, and may have worked the change out from.
        const bool seems_to_fit = std::abs(change) <= (is_put ? capacity_ - value_ : value_);
        if (is_whole(value_) && is_whole(change)) {
            if (!seems_to_fit) return std::nullopt;
            return bounded_amount(capacity_, sum < capacity_ ? sum : capacity_);
        }

        // Knuth's two-sum gives exactly what the addition has rounded away.
        const double part = sum - value_;
        const double lost = (value_ - (sum - part)) + (change - part) + rest_;
        bounded_amount next(capacity_, sum + lost);
        next.rest_ = lost - (next.value_ - sum);
        next.turnover_ = turnover_ + std::abs(change);

        const double spare =
            is_put ? (capacity_ - next.value_) - next.rest_ : next.value_ + next.rest_;
        const double tolerance = 1e-9 * std::abs(change);
        if (spare < 0 && -spare >= tolerance && !seems_to_fit) return std::nullopt;
        // It has missed by a little, or left no more than the amounts' own rounding can explain.
        if (spare < 0 || (spare < tolerance && spare <= DBL_EPSILON * next.turnover_))
            return bounded_amount(capacity_, is_put ? capacity_ : 0);
        return next;
    }

private:
    static bool is_whole(double number) noexcept { return number == std::floor(number); }

    double capacity_;
    double value_;
    // What `value_` has no digits for. Keeping it stops the errors of many changes from piling up.
    double rest_ = 0;
    // The sum of all amounts since the value was last exact.
    double turnover_;
};

} // namespace nextev::detail
