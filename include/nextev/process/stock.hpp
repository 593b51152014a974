/// \file
/// What a container and a store have in common.
#pragma once

#include "../level.hpp"
#include "detail/station.hpp"

namespace nextev {

namespace detail {

class NEXTEV_DETAIL_THROWS transfer;

struct NEXTEV_DETAIL_THROWS shelf : station {
    const double capacity, at_first;
    level amount;
    wait_line<transfer> gets, puts;

    template <class Time>
    shelf(simulation<Time> &source, double most, double initial)
        : capacity(most), at_first(initial), amount(source, initial), gets(source), puts(source) {}

    bool is_usable() const {
        return amount.native_handle() && gets.get() && puts.get() &&
               check(capacity > 0 && at_first >= 0 && at_first <= capacity
                         ? NEXTEV_OK
                         : NEXTEV_INVALID_ARGUMENT);
    }
    void reset() noexcept override {
        nextev_level_set(amount.native_handle(), at_first),
            nextev_level_reset_stats(amount.native_handle());
        nextev_queue_list_reset(gets.get()), nextev_queue_list_reset(puts.get());
    }
    void refuse_all() noexcept override;
    // Serves both lines for as long as the first of either fits.
    void serve() noexcept;
};

// A get or a put.
class [[nodiscard]] transfer : public station_wait<transfer, shelf> {
public:
    transfer(counted<shelf> at, bool is_put, double amount, limit most) noexcept
        : station_wait(std::move(at), most), amount_(amount), is_put_(is_put) {}
    transfer(const transfer &) = default;
    virtual ~transfer() = default;

    nextev_status check(const strand &it) const noexcept {
        const bool can_fit =
            amount_ >= 0 && std::isfinite(amount_) && (!at_ || amount_ <= at_->capacity);
        return can_fit ? station_wait::check(it) : NEXTEV_INVALID_ARGUMENT;
    }
    nextev_status join(strand &) {
        if (line().first() || !fits()) return line().join(this);
        carry_out(), end(wake::done);
        nextev_queue_list_record_zero_wait(line().get());
        return at_->serve(), NEXTEV_OK;
    }

    bool fits() const noexcept {
        return after() >= 0 && after() <= at_->capacity && std::isfinite(after());
    }
    // For the first in line, once it fits.
    void serve() noexcept {
#ifdef NEXTEV_DETAIL_EXCEPTIONS
        try {
            carry_out();
        } catch (...) {
            at_->home->defer(std::current_exception());
            return line().leave(this), end(wake::refused);
        }
#else
        carry_out();
#endif
        line().serve(this);
    }

protected:
    // A store moves its item here, which may throw.
    virtual void move_item() {}

private:
    double after() const noexcept { return at_->amount.value() + (is_put_ ? amount_ : -amount_); }
    wait_line<transfer> &line() const noexcept { return is_put_ ? at_->puts : at_->gets; }
    void carry_out() { move_item(), nextev_level_set(at_->amount.native_handle(), after()); }
    void leave() noexcept override { line().leave(this), at_->serve(); }

    double amount_;
    bool is_put_;
};

inline void shelf::refuse_all() noexcept { gets.refuse_all(), puts.refuse_all(); }

inline void shelf::serve() noexcept {
    while (home && !home->state.is_discarding) {
        transfer *first = gets.first();
        if (!first || !first->fits()) first = puts.first();
        if (!first || !first->fits()) return;
        first->serve();
    }
}

} // namespace detail

/// The statistics of a nextev::container or a nextev::store.
///
/// Gets wait in one strict first-come line, and puts in another, so nobody is served while the
/// first in their line does not fit. Each is all or nothing. A wait that did not succeed counts as
/// withdrawn.
template <class Shelf> class NEXTEV_DETAIL_THROWS basic_stock {
public:
    /// Counts the processes that wait to get.
    std::size_t waiting_to_get() const noexcept { return nextev_queue_list_len(gets()); }
    /// Counts the processes that wait to put.
    std::size_t waiting_to_put() const noexcept { return nextev_queue_list_len(puts()); }
    /// Gives the time-weighted statistics of the amount, or of the number of items.
    summary stats() const { return detail::read_stats<summary>(nextev_level_stats, amount()); }
    /// Gives the statistics of the line of gets.
    queue_stats get_stats() const {
        return detail::read_stats<queue_stats>(nextev_queue_list_stats, gets());
    }
    /// Gives the statistics of the line of puts.
    queue_stats put_stats() const {
        return detail::read_stats<queue_stats>(nextev_queue_list_stats, puts());
    }
    /// Starts all the statistics afresh, as after a warm-up.
    void reset_stats() {
        if (detail::check(nextev_level_reset_stats(amount())))
            nextev_queue_list_reset_stats(gets()), nextev_queue_list_reset_stats(puts());
    }
    /// Gives the reports of the two lines, one after the other.
    std::string report(const std::string &title) const {
        return detail::read_report(nextev_queue_list_report, gets(), title + ", gets") +
               detail::read_report(nextev_queue_list_report, puts(), title + ", puts");
    }

protected:
    /// \cond
    template <class Time>
    basic_stock(simulation<Time> &source, double capacity, double at_first)
        : station_(source, capacity, at_first) {}
    basic_stock(basic_stock &&) noexcept = default;
    basic_stock &operator=(basic_stock &&) noexcept = default;
    ~basic_stock() = default;

    detail::counted<detail::shelf> shared() const noexcept {
        return detail::counted<detail::shelf>(station_.get());
    }
    nextev_level *amount() const noexcept {
        return station_.get() ? station_.get()->amount.native_handle() : nullptr;
    }
    /// \endcond

private:
    nextev_queue_list *gets() const noexcept {
        return station_.get() ? station_.get()->gets.get() : nullptr;
    }
    nextev_queue_list *puts() const noexcept {
        return station_.get() ? station_.get()->puts.get() : nullptr;
    }

    detail::station_handle<Shelf> station_;
};

} // namespace nextev
