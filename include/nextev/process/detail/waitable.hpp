// What servers, conditions, containers and stores have in common.
#pragma once

#include "test_line.hpp"

#include <vector>

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

// Something that processes wait on. Its owners are the user's object, its waits and its guards, so
// any of them may be the last to go.
class waitable : public link<waitable> {
public:
    std::size_t owners = 0;

    virtual ~waitable() = default;

    // Null once the user's object, or the simulation, has been destroyed.
    event_poster *poster() const noexcept { return poster_; }
    // Refuses a process of another simulation.
    nextev_status check(const process_state &process) const noexcept {
        return !poster_ || poster_ == &process.poster ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT;
    }

    virtual void reset_stats() noexcept = 0;
    // Makes it as it was at first, and refuses whoever still waits.
    virtual void reset() noexcept = 0;
    // Parts it from its simulation. From then on it serves nobody, and refuses each new wait.
    virtual void close() noexcept {
        unlink();
        watchers_.clear();
        poster_ = nullptr;
    }

    void add_watcher(test_line &it) {
        forget_closed_watchers();
        for (const counted<test_line> &known : watchers_)
            if (known.get() == &it) return;
        watchers_.emplace_back(&it);
    }
    // Must follow each change.
    void tell_watchers() noexcept {
        if (seldom(!watchers_.empty())) start_rounds();
    }

protected:
    explicit waitable(event_poster &its_poster) noexcept : poster_(&its_poster) {}

    // Nobody is served while all processes, or this object, are being destroyed.
    bool may_serve() const noexcept { return poster_ && !poster_->state.is_discarding; }

private:
    void forget_closed_watchers() noexcept {
        std::erase_if(watchers_,
                      [](const counted<test_line> &it) noexcept { return it->is_closed; });
    }
    NEXTEV_DETAIL_NOINLINE void start_rounds() noexcept {
        forget_closed_watchers();
        for (const counted<test_line> &it : watchers_) it->start_round();
    }

    event_poster *poster_;
    std::vector<counted<test_line>> watchers_;
};

// A wait on a waitable, whose type is `State`. That is null if the user's object was moved from.
template <class State, class Base = linked_wait> class wait_on : public Base {
public:
    nextev_status check(const process_state &process) const noexcept {
        return state_ ? state_->check(process) : NEXTEV_OK;
    }

protected:
    wait_on(const counted<State> &state, any_time patience) noexcept
        : Base(patience), state_(state) {}
    wait_on(const wait_on &) = default;
    ~wait_on() = default;

    // Ends the wait if what it is for has been destroyed.
    bool refuse_if_closed() noexcept {
        if (!seldom(!state_ || !state_->poster())) return false;
        this->end_at_once(wake::refused);
        return true;
    }

    counted<State> state_;
};

// A first-come line of waits, with its statistics.
template <class Wait> class wait_line {
public:
    explicit wait_line(const any_clock &clock)
        : stats_(own(nextev_queue_list_new(NEXTEV_FIFO, clock.has_ticks ? NEXTEV_CLOCK_TICKS
                                                                        : NEXTEV_CLOCK_F64))) {
        if (stats_) check(nextev_queue_list_follow(list(), clock.calendar));
    }

    // It has every wait, and serves only for the statistics.
    nextev_queue_list *list() const noexcept { return stats_.get(); }
    Wait *first() const noexcept { return waits_.first(); }

    nextev_status enter(linked_wait &it) noexcept {
        const nextev_status status = nextev_queue_list_insert(list(), &it, 0);
        if (status == NEXTEV_OK) waits_.push_back_new(it);
        return status;
    }
    void leave(linked_wait &it) noexcept {
        waits_.remove(it);
        [[maybe_unused]] const nextev_status status = it.why() == wake::done
                                                          ? nextev_queue_list_remove(list(), &it)
                                                          : nextev_queue_list_withdraw(list(), &it);
        NEXTEV_DETAIL_ASSERT(status == NEXTEV_OK);
    }
    void record_zero_wait() noexcept { nextev_queue_list_record_zero_wait(list()); }
    void reset() noexcept {
        while (Wait *const it = first()) it->end(wake::refused);
        nextev_queue_list_reset(list());
    }

private:
    handle<nextev_queue_list> stats_;
    ring<Wait, linked_wait> waits_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
