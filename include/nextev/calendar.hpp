// The calendar of closures.
#pragma once

#include "basic_calendar.hpp"

namespace nextev {

namespace detail {

struct nothing {
    void operator()() const {}
};

// A closure with a cancel callback, or that of a series. It goes once it has ended and no call of
// it is open, so that it may cancel itself.
template <class Process, class Cancel> struct lasting {
    Process process;
    Cancel cancel;
    nextev_token token = 0;
    unsigned open = 0;
    bool ended = false;

    template <auto callback> static void invoke(nextev_calendar *calendar, void *home) {
        lasting &it = pool::get<lasting>(home);
        it.open++;
        it.ended = !nextev_calendar_is_pending(calendar, it.token);
        const at_exit close([&] {
            if (--it.open == 0 && it.ended) drop(calendar, home);
        });
        (it.*callback)();
    }
};

} // namespace detail

// Events are callables that take no arguments, move-only ones too. Each is destroyed exactly once,
// whether it ran, threw, was cancelled or was still pending at the end. One of up to 48 bytes costs
// no allocation of its own. basic_calendar has the rest of the members.
template <class Time = std::int64_t> class calendar : public basic_calendar<Time> {
    using base = basic_calendar<Time>;
    using when = detail::number<Time>;

public:
    // What is shown of an event.
    using event = nextev::event<Time>;
    // See begin.
    using iterator = detail::scan_iterator<event, base::brief>;

    // An empty calendar at time 0.
    calendar() {}

    // Posts an event behind those of the same time and priority.
    template <class F> token post(when time, detail::priority priority, F &&process) {
        return add(NEXTEV_DETAIL_TWIN(calendar_post), time, priority, std::forward<F>(process));
    }
    // Posts an event `delay` from now.
    template <class F> token post_in(when delay, detail::priority priority, F &&process) {
        return add(NEXTEV_DETAIL_TWIN(calendar_post_in), delay, priority, std::forward<F>(process));
    }
    // Posts an event ahead of those of the same time and priority.
    template <class F> token post_ahead(when time, detail::priority priority, F &&process) {
        return add(NEXTEV_DETAIL_TWIN(calendar_post_ahead), time, priority,
                   std::forward<F>(process));
    }
    // Posts a series at `first + k * period`, which is one event with one token until it is
    // cancelled.
    template <class F>
    token post_every(when first, when period, detail::priority priority, F &&process) {
        return post_every(first, period, priority, std::forward<F>(process), detail::nothing{});
    }

    // As post, with priority 0.
    template <class F> token post(when time, F &&process) {
        return post(time, 0, std::forward<F>(process));
    }
    // As post_in, with priority 0.
    template <class F> token post_in(when delay, F &&process) {
        return post_in(delay, 0, std::forward<F>(process));
    }
    // As post_ahead, with priority 0.
    template <class F> token post_ahead(when time, F &&process) {
        return post_ahead(time, 0, std::forward<F>(process));
    }
    // As post_every, with priority 0.
    template <class F> token post_every(when first, when period, F &&process) {
        return post_every(first, period, 0, std::forward<F>(process));
    }

    // As post, and calls `cancel` if the event is cancelled.
    template <class F, class G>
    token post(when time, detail::priority priority, F &&process, G &&cancel) {
        return add_lasting(NEXTEV_DETAIL_TWIN(calendar_post), priority, std::forward<F>(process),
                           std::forward<G>(cancel), time);
    }
    // As post_in, and calls `cancel` if the event is cancelled.
    template <class F, class G>
    token post_in(when delay, detail::priority priority, F &&process, G &&cancel) {
        return add_lasting(NEXTEV_DETAIL_TWIN(calendar_post_in), priority, std::forward<F>(process),
                           std::forward<G>(cancel), delay);
    }
    // As post_ahead, and calls `cancel` if the event is cancelled.
    template <class F, class G>
    token post_ahead(when time, detail::priority priority, F &&process, G &&cancel) {
        return add_lasting(NEXTEV_DETAIL_TWIN(calendar_post_ahead), priority,
                           std::forward<F>(process), std::forward<G>(cancel), time);
    }
    // As post_every, and calls `cancel` if the event is cancelled.
    template <class F, class G>
    token post_every(when first, when period, detail::priority priority, F &&process, G &&cancel) {
        return add_lasting(NEXTEV_DETAIL_TWIN(calendar_post_every), priority,
                           std::forward<F>(process), std::forward<G>(cancel), first, period);
    }

    // A pending event.
    std::optional<event> get(token it) const {
        return this->read(base::brief, nextev_calendar_get, nextev_token(it));
    }
    // The next event. An earlier one may still be posted.
    std::optional<event> peek() { return this->read(base::brief, nextev_calendar_peek); }
    // A copy of the first `most` pending events, in running order.
    std::vector<event> events(std::size_t most = SIZE_MAX) const {
        return this->list(base::brief, most);
    }
    // The pending events in no promised order, with no sort and no allocation. The loop may post,
    // move and cancel: it sees once each event that stays pending.
    iterator begin() const { return iterator(this->native_handle()); }
    // Where that range ends.
    iterator end() const { return {}; }

    // Removes an event. False if it is not pending.
    bool cancel(token it) {
        return detail::found(this->call(nextev_calendar_cancel, nextev_token(it)));
    }
    // Cancels, in running order, the events that `matches` returns true for.
    template <class F> void cancel_if(F matches) {
        this->walk(nextev_calendar_cancel_if,
                   [&](const nextev_event &it) { return matches(base::brief(it)); });
    }

    // Runs the next event. False if there is none.
    bool step() { return detail::found(this->call(nextev_calendar_step)); }
    // Runs events until only passive ones are left.
    outcome run() { return ended(this->call(nextev_calendar_run)); }
    // Runs the events up to and at `time`, and leaves the clock there.
    outcome run_until(when time) {
        return ended(this->call(NEXTEV_DETAIL_TWIN(calendar_run_until), time.time()));
    }
    // Runs the events before `time`, and leaves the clock there.
    outcome run_before(when time) {
        return ended(this->call(NEXTEV_DETAIL_TWIN(calendar_run_before), time.time()));
    }
    // Runs at most `count` events.
    outcome run_at_most(detail::count<std::uint64_t> count) {
        return ended(count.fits ? this->call(nextev_calendar_run_at_most, count.value)
                                : NEXTEV_INVALID_ARGUMENT);
    }
    // Ends the run after the present event. Has no effect outside a run.
    void stop() noexcept { nextev_calendar_stop(this->native_handle()); }
    // Ends the present run, or else the next. This alone may be called from another thread or from
    // a signal handler.
    void interrupt() noexcept { nextev_calendar_interrupt(this->native_handle()); }
    // Refuses, as NEXTEV_LIVELOCK, to run more than so many events at one time. 0 is no limit.
    void set_same_time_limit(detail::count<std::uint64_t> limit) {
        this->set(nextev_calendar_set_same_time_limit, limit);
    }

private:
    template <class Post, class F>
    token add(Post poster, when time, detail::priority priority, F &&process) {
        using closure = std::decay_t<F>;
        static_assert(std::is_invocable_v<closure &>, "an event is callable with no arguments");
        if constexpr (detail::is_word<closure>) {
            const auto run = [](nextev_calendar *, void *word) {
                detail::from_word<closure>(word)();
            };
            return this->add_word(poster, priority, run, detail::to_word<closure>(process), time);
        } else {
            const auto run = [](nextev_calendar *, void *home) {
                const detail::pool::lease lease{home};
                detail::pool::get<closure>(home)();
            };
            return this->template add_held<closure>(
                poster, priority, run, detail::drop, std::forward<F>(process),
                [](void *, nextev_token) {}, time);
        }
    }

    template <class Post, class F, class G, class... When>
    token add_lasting(Post poster, detail::priority priority, F &&process, G &&cancel,
                      When... times) {
        using held = detail::lasting<std::decay_t<F>, std::decay_t<G>>;
        const auto keep = [alive = this->state_](void *home, nextev_token posted) {
            if (nextev_calendar_is_pending(alive->calendar.get(), posted))
                detail::pool::get<held>(home).token = posted;
        };
        return this->template add_held<held>(
            poster, priority, held::template invoke<&held::process>,
            held::template invoke<&held::cancel>,
            held{std::forward<F>(process), std::forward<G>(cancel)}, keep, times...);
    }

    static outcome ended(nextev_status status) {
        return status != NEXTEV_STOPPED && detail::check(status) ? outcome::done : outcome::stopped;
    }
};

} // namespace nextev
