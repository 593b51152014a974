/// \file
/// The calendar of closures.
#pragma once

#include "basic_calendar.hpp"

namespace nextev {

namespace detail {

// Whether it does nothing until a process awaits it, as a task or a wait does.
template <class T, class = void> constexpr bool needs_await = false;
template <class T> constexpr bool needs_await<T, typename T::needs_await> = true;

template <class Closure> constexpr void check_event() {
    static_assert(std::is_invocable_v<Closure &>, "an event is callable with no arguments");
    static_assert(!needs_await<std::invoke_result_t<Closure &>>,
                  "this event would make a task or a wait and drop it, so nothing would run: "
                  "post a lambda that calls spawn, as in [&] { sim.spawn(customer()); }");
}

struct nothing {
    void operator()() const {}
};

NEXTEV_DETAIL_BEGIN_THROWS

// The callbacks of a closure that travels in the event itself, has a plain cell, or has a cell of
// the pool.
template <class Closure> struct closure_calls {
    static constexpr bool is_plain = sizeof(Closure) <= sizeof(plain_pool::cell::bytes) &&
                                     std::conjunction_v<std::is_trivially_copyable<Closure>,
                                                        std::is_copy_constructible<Closure>>;

    static void run_word(nextev_calendar *calendar, void *word) {
        catching(calendar, [word] { from_word<Closure>(word)(); });
    }
    static void run_plain(nextev_calendar *calendar, void *address) {
        catching(calendar, [address] { (*std::launder(static_cast<Closure *>(address)))(); });
        // Afterwards, so that the closure's own posts need not wait for this cell's loads.
        plain_pool::release(address);
    }
    static void run_cell(nextev_calendar *calendar, void *address) {
        if (pool::at(address).destroy)
            catching(calendar, [address] { (*pool::last_use<Closure>(address))(); });
    }
};

NEXTEV_DETAIL_END_THROWS

inline void drop_plain(nextev_calendar *, void *address) noexcept { plain_pool::release(address); }

// A closure with a cancel callback, or that of a series. It goes once its event has gone and no
// call of it is open, so that it may cancel itself.
template <class Process, class Cancel> struct lasting {
    Process process;
    Cancel cancel;
    nextev_token token = 0;
    unsigned open = 0;

    template <auto callback>
    NEXTEV_DETAIL_THROWS static void invoke(nextev_calendar *calendar, void *address) {
        pool::cell &cell = pool::at(address);
        if (!cell.destroy && cell.owner->is_closed) return;
        catching(calendar, [&] {
            lasting &it = pool::get<lasting>(address);
            it.open++;
            cell.destroy = nullptr;
            const at_exit close([&] {
                if (--it.open > 0) return;
                cell.destroy = pool::destroy<lasting>;
                if (!nextev_calendar_is_pending(calendar, it.token)) pool::release(cell);
            });
            (it.*callback)();
        });
    }
};

} // namespace detail

/// A calendar whose events are callables that take no arguments. They may be move-only.
///
/// Each is destroyed exactly once, whether it ran, threw, was cancelled or was still pending at the
/// end. One of up to 48 bytes costs no allocation of its own. An exception from an event comes out
/// of the call that ran it, and the calendar can then be used as before. nextev::basic_calendar has
/// the rest of the members.
template <class Time = std::int64_t> class calendar : public basic_calendar<Time> {
    using base = basic_calendar<Time>;
    using when = detail::number<Time>;

public:
    /// What is shown of an event.
    using event = nextev::event<Time>;
    /// The iterator of begin().
    using iterator = detail::scan_iterator<event, base::brief>;

    /// Makes an empty calendar at time 0.
    NEXTEV_DETAIL_THROWS calendar() {}

    /// Posts an event behind those of the same time and priority.
    template <class F>
    NEXTEV_DETAIL_THROWS token post(when time, detail::priority priority, F &&process) {
        return add<NEXTEV_DETAIL_TWIN(calendar_post)>(time, priority, std::forward<F>(process));
    }
    /// Posts an event `delay` from now.
    template <class F>
    NEXTEV_DETAIL_THROWS token post_in(when delay, detail::priority priority, F &&process) {
        return add<NEXTEV_DETAIL_TWIN(calendar_post_in)>(delay, priority, std::forward<F>(process));
    }
    /// Posts an event ahead of those of the same time and priority.
    template <class F>
    NEXTEV_DETAIL_THROWS token post_ahead(when time, detail::priority priority, F &&process) {
        return add<NEXTEV_DETAIL_TWIN(calendar_post_ahead)>(time, priority,
                                                            std::forward<F>(process));
    }
    /// Posts a series, which runs at `first + k * period` for k = 0, 1, 2 and so on. It stays
    /// pending, as one event with one token, until it is cancelled.
    template <class F>
    NEXTEV_DETAIL_THROWS token post_every(when first, when period, detail::priority priority,
                                          F &&process) {
        return post_every(first, period, priority, std::forward<F>(process), detail::nothing{});
    }

    /// Posts an event with priority 0.
    template <class F> NEXTEV_DETAIL_THROWS token post(when time, F &&process) {
        return post(time, 0, std::forward<F>(process));
    }
    /// Posts an event `delay` from now, with priority 0.
    template <class F> NEXTEV_DETAIL_THROWS token post_in(when delay, F &&process) {
        return post_in(delay, 0, std::forward<F>(process));
    }
    /// Posts an event with priority 0, ahead of the others of that time and priority.
    template <class F> NEXTEV_DETAIL_THROWS token post_ahead(when time, F &&process) {
        return post_ahead(time, 0, std::forward<F>(process));
    }
    /// Posts a series with priority 0.
    template <class F> NEXTEV_DETAIL_THROWS token post_every(when first, when period, F &&process) {
        return post_every(first, period, 0, std::forward<F>(process));
    }

    /// Posts an event, and calls `cancel` if it is cancelled.
    template <class F, class G>
    NEXTEV_DETAIL_THROWS token post(when time, detail::priority priority, F &&process, G &&cancel) {
        return add_lasting<NEXTEV_DETAIL_TWIN(calendar_post)>(priority, std::forward<F>(process),
                                                              std::forward<G>(cancel), time);
    }
    /// Posts an event `delay` from now, and calls `cancel` if it is cancelled.
    template <class F, class G>
    NEXTEV_DETAIL_THROWS token post_in(when delay, detail::priority priority, F &&process,
                                       G &&cancel) {
        return add_lasting<NEXTEV_DETAIL_TWIN(calendar_post_in)>(priority, std::forward<F>(process),
                                                                 std::forward<G>(cancel), delay);
    }
    /// Posts an event ahead of its equals, and calls `cancel` if it is cancelled.
    template <class F, class G>
    NEXTEV_DETAIL_THROWS token post_ahead(when time, detail::priority priority, F &&process,
                                          G &&cancel) {
        return add_lasting<NEXTEV_DETAIL_TWIN(calendar_post_ahead)>(
            priority, std::forward<F>(process), std::forward<G>(cancel), time);
    }
    /// Posts a series, and calls `cancel` if it is cancelled.
    template <class F, class G>
    NEXTEV_DETAIL_THROWS token post_every(when first, when period, detail::priority priority,
                                          F &&process, G &&cancel) {
        return add_lasting<NEXTEV_DETAIL_TWIN(calendar_post_every)>(
            priority, std::forward<F>(process), std::forward<G>(cancel), first, period);
    }

    /// Shows a pending event.
    NEXTEV_DETAIL_THROWS std::optional<event> get(token it) const {
        return this->read(base::brief, nextev_calendar_get, nextev_token(it));
    }
    /// Shows the next event. An earlier one may still be posted.
    NEXTEV_DETAIL_THROWS std::optional<event> peek() {
        return this->read(base::brief, nextev_calendar_peek);
    }
    /// Copies the first `most` pending events, in running order.
    NEXTEV_DETAIL_THROWS std::vector<event> events(std::size_t most = SIZE_MAX) const {
        return this->list(base::brief, most);
    }
    /// Starts a loop over the pending events, in no promised order, with no sort and no allocation.
    /// The loop may post, move and cancel. It sees once each event that stays pending.
    iterator begin() const { return iterator(this->native_handle()); }
    /// Ends that loop.
    iterator end() const { return {}; }

    /// Removes an event. Returns false if it is not pending.
    NEXTEV_DETAIL_THROWS bool cancel(token it) {
        return this->call(nextev_calendar_cancel, nextev_token(it)) == NEXTEV_OK;
    }
    /// Cancels, in running order, the events that `matches` returns true for.
    template <class F> NEXTEV_DETAIL_THROWS void cancel_if(F matches) {
        this->cancel_where([&](const nextev_event &it) { return matches(base::brief(it)); });
    }

    /// Runs the next event. Returns false if there is none.
    NEXTEV_DETAIL_THROWS bool step() { return this->call(nextev_calendar_step) == NEXTEV_OK; }
    /// Runs events until none is left that is not passive.
    NEXTEV_DETAIL_THROWS outcome run() { return ended(this->call(nextev_calendar_run)); }
    /// Runs the events up to and at `time`, and leaves the clock there.
    NEXTEV_DETAIL_THROWS outcome run_until(when time) {
        return ended(this->call(NEXTEV_DETAIL_TWIN(calendar_run_until), time.time()));
    }
    /// Runs the events before `time`, and leaves the clock there.
    NEXTEV_DETAIL_THROWS outcome run_before(when time) {
        return ended(this->call(NEXTEV_DETAIL_TWIN(calendar_run_before), time.time()));
    }
    /// Runs at most `count` events.
    NEXTEV_DETAIL_THROWS outcome run_at_most(detail::count<std::uint64_t> count) {
        if (!count.fits) {
            this->check(NEXTEV_INVALID_ARGUMENT);
            return outcome::stopped;
        }
        return ended(this->call(nextev_calendar_run_at_most, count.value));
    }
    /// Ends the run after the present event. It has no effect outside a run.
    void stop() noexcept { nextev_calendar_stop(this->native_handle()); }
    /// Ends the present run, or else the next one. This alone may be called from another thread or
    /// from a signal handler.
    void interrupt() noexcept {
        // Not by way of native_handle, which a reset on the calendar's own thread hides for a
        // while.
        if (this->state_) nextev_calendar_interrupt(this->state_->library.get());
    }
    /// Makes a run refuse, as NEXTEV_LIVELOCK, to take more than `limit` events at one time. With 0
    /// there is no limit.
    NEXTEV_DETAIL_THROWS void set_same_time_limit(detail::count<std::uint64_t> limit) {
        this->set(nextev_calendar_set_same_time_limit, limit);
    }

private:
    template <auto poster, class F>
    NEXTEV_DETAIL_THROWS token add(when time, detail::priority priority, F &&process) {
        using closure = std::decay_t<F>;
        using calls = detail::closure_calls<closure>;
        detail::check_event<closure>();
        if constexpr (detail::is_word<closure>) {
            return this->template add_word<poster>(priority, calls::run_word,
                                                   detail::to_word<closure>(process), time);
        } else if constexpr (calls::is_plain) {
            const auto make = [copy = std::as_const(process)](auto &state) {
                return ::new (static_cast<void *>(state.plain_cells.take())) closure(copy);
            };
            return this->template add_plain<poster, true>(
                priority, calls::run_plain, detail::drop_plain, make,
                [](void *address) { detail::plain_pool::release(address); }, time);
        } else {
            return add_held<poster, closure>(
                priority, calls::run_cell, detail::drop, std::forward<F>(process), [](auto...) {},
                time);
        }
    }

    template <auto poster, class F, class G, class... When>
    NEXTEV_DETAIL_THROWS token add_lasting(detail::priority priority, F &&process, G &&cancel,
                                           When... times) {
        using held = detail::lasting<std::decay_t<F>, std::decay_t<G>>;
        detail::check_event<std::decay_t<F>>();
        detail::check_event<std::decay_t<G>>();
        const auto keep = [](nextev_calendar *handle, void *address, nextev_token posted) {
            // The hook may have cancelled it, or destroyed the calendar.
            if (nextev_calendar_is_pending(handle, posted) && detail::pool::at(address).destroy)
                detail::pool::get<held>(address).token = posted;
        };
        return add_held<poster, held>(
            priority, held::template invoke<&held::process>, held::template invoke<&held::cancel>,
            held{std::forward<F>(process), std::forward<G>(cancel)}, keep, times...);
    }

    template <auto poster, class Held, class Value, class Keep, class... When>
    NEXTEV_DETAIL_THROWS token add_held(detail::priority priority, nextev_callback process,
                                        nextev_callback on_cancel, Value &&value, Keep keep,
                                        When... times) {
        const auto make = [&](auto &state) {
            return state.held.template put<Held>(std::forward<Value>(value));
        };
        const auto undo = [](void *address) { detail::drop(nullptr, address); };
        return this->template add_event<poster>(priority, process, on_cancel, make, undo, keep,
                                                times...);
    }

    static outcome ended(nextev_status status) noexcept {
        return status == NEXTEV_OK ? outcome::done : outcome::stopped;
    }
};

} // namespace nextev
