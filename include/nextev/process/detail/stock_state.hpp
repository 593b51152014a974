// What a container and a store have in common: a level, a line of gets and a line of puts.
#pragma once

#include "waitable.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

// A get or a put.
class transfer_wait : public linked_wait {
public:
    virtual bool fits() const noexcept = 0;
    // For one that fits. Moving an item may throw.
    virtual void carry_out() = 0;

protected:
    using linked_wait::linked_wait;
    transfer_wait(const transfer_wait &) = default;
    ~transfer_wait() = default;
};

class stock_state : public waitable {
public:
    wait_line<transfer_wait> gets;
    wait_line<transfer_wait> puts;

    // It serves only for the statistics.
    nextev_level *level() const noexcept { return level_.get(); }

    void note_change() noexcept {
        // Each one that is served leaves its line, which comes here again.
        if (is_serving_) return;
        if (gets.first() || puts.first()) serve_lines();
        tell_watchers();
    }

    void reset_stats() noexcept override {
        nextev_level_reset_stats(level());
        nextev_queue_list_reset_stats(gets.list());
        nextev_queue_list_reset_stats(puts.list());
    }

protected:
    stock_state(event_poster &its_poster, double at_first)
        : waitable(its_poster), gets(its_poster.clock), puts(its_poster.clock),
          level_(own(nextev_level_new(its_poster.clock.calendar, at_first),
                     std::isfinite(at_first))) {}

    // `is_valid` tells of the capacity and the first amount.
    bool is_usable(bool is_valid) const {
        return level() && gets.list() && puts.list() &&
               detail::check(is_valid ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT);
    }
    void reset_to(double amount) noexcept {
        gets.reset();
        puts.reset();
        nextev_level_set(level(), amount);
        nextev_level_reset_stats(level());
    }

private:
    // For as long as the first of either fits.
    NEXTEV_DETAIL_NOINLINE void serve_lines() noexcept {
        is_serving_ = true;
        while (transfer_wait *const it = next_to_serve()) {
            const std::exception_ptr exception = exception_of([it] { it->carry_out(); });
            if (exception) it->process().poster.defer(exception);
            it->end(exception ? wake::refused : wake::done);
        }
        is_serving_ = false;
    }
    transfer_wait *next_to_serve() const noexcept {
        if (!may_serve()) return nullptr;
        if (gets.first() && gets.first()->fits()) return gets.first();
        if (puts.first() && puts.first()->fits()) return puts.first();
        return nullptr;
    }

    handle<nextev_level> level_;
    bool is_serving_ = false;
};

// A get from, or a put into, a stock whose type is `State`.
template <class State> class stock_wait : public wait_on<State, transfer_wait> {
public:
    nextev_status start() {
        if (this->refuse_if_closed()) return NEXTEV_OK;
        if (line().first() || !this->fits()) {
            this->note_blocked();
            const nextev_status status = line().enter(*this);
            this->state_->tell_watchers();
            return status;
        }
        this->carry_out();
        this->end_at_once(wake::done);
        line().record_zero_wait();
        this->state_->note_change();
        return NEXTEV_OK;
    }

protected:
    stock_wait(const counted<State> &stock, bool is_put, any_time patience) noexcept
        : wait_on<State, transfer_wait>(stock, patience), is_put_(is_put) {}
    stock_wait(const stock_wait &) = default;
    ~stock_wait() = default;

    wait_line<transfer_wait> &line() const noexcept {
        return is_put_ ? this->state_->puts : this->state_->gets;
    }
    void leave() noexcept override {
        line().leave(*this);
        this->state_->note_change();
    }

    const bool is_put_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
