/// \file
/// An amount that processes take from and add to.
#pragma once

#include "detail/bounded_amount.hpp"
#include "stock.hpp"

namespace nextev {

namespace detail {
NEXTEV_DETAIL_BEGIN_THROWS

struct container_state final : stock_state {
    const bounded_amount at_first;
    bounded_amount amount = at_first;

    container_state(event_poster &its_poster, double capacity, double first_amount)
        : stock_state(its_poster, first_amount), at_first(capacity, first_amount) {}

    bool is_usable() const {
        const double capacity = amount.capacity();
        return stock_state::is_usable(capacity > 0 && amount.value() >= 0 &&
                                      amount.value() <= capacity);
    }
    void reset() noexcept override {
        amount = at_first;
        reset_to(amount.value());
    }
};

class container_wait : public stock_wait<container_state> {
public:
    container_wait(const counted<container_state> &container, bool is_put, double amount,
                   any_time limit) noexcept
        : stock_wait(container, is_put, limit), amount_(amount) {}

    nextev_status check(const process_state &asker) const noexcept {
        const double capacity = state_ ? state_->amount.capacity() : HUGE_VAL;
        // At best, a put finds the container empty and a get finds it full.
        const bool can_fit = amount_ >= 0 && std::isfinite(amount_) &&
                             (amount_ <= capacity ||
                              bounded_amount(capacity, is_put_ ? 0 : capacity).plus(change()));
        return can_fit ? stock_wait::check(asker) : NEXTEV_INVALID_ARGUMENT;
    }
    wait_subject subject() const noexcept override {
        return {.text = is_put_ ? "to put into a container" : "to get from a container",
                .amount_there = state_->amount.value(),
                .amount_first_in_line = static_cast<container_wait *>(line().first())->amount_};
    }

protected:
    container_wait(const container_wait &) = default;
    ~container_wait() = default;

private:
    double change() const noexcept { return is_put_ ? amount_ : -amount_; }
    bool fits() const noexcept override { return state_->amount.plus(change()).has_value(); }
    void carry_out() override {
        state_->amount = *state_->amount.plus(change());
        nextev_level_set(state_->level(), state_->amount.value());
    }

    const double amount_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace detail

NEXTEV_DETAIL_BEGIN_THROWS

/// An amount of something, such as fuel, that stays between 0 and a capacity. An amount that is
/// negative, or that could never fit, is refused. nextev::basic_stock has the rest of the members.
///
/// Doubles are seldom exact, so an amount fits if it misses by less than a billionth of itself, and
/// then leaves the container just empty or just full. Where the amount and the level are both whole
/// numbers, it must fit exactly.
template <class Time = std::int64_t> class container : public basic_stock<detail::container_state> {
    using transfer = detail::awaitable<detail::container_wait>;

public:
    /// Makes a container with a positive capacity, which may be infinite. It holds `at_first` now,
    /// and after each reset of the simulation.
    explicit container(simulation<Time> &source, double capacity = HUGE_VAL, double at_first = 0)
        : basic_stock(source, capacity, at_first) {}

    /// Waits until the amount is there, for at most `patience` if that is given, and takes it.
    transfer get(double wanted, detail::patience<Time> patience = {}) const noexcept {
        return {share(), false, wanted, patience};
    }
    /// Waits until there is room for the amount, for at most `patience` if that is given, and adds
    /// it.
    transfer put(double added, detail::patience<Time> patience = {}) const noexcept {
        return {share(), true, added, patience};
    }
    /// Gives the present amount.
    double value() const noexcept { return nextev_level_value(amount()); }
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev
