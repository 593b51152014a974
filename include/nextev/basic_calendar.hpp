/// \file
/// What the calendar of closures and the calendar of values have in common.
#pragma once

#include "detail/callbacks.hpp"
#include "detail/number.hpp"

#include <functional>
#include <iterator>

namespace nextev {

namespace detail {

// Goes through nextev_calendar_scan, and shows each event as `convert` makes it.
template <class Event, Event (*convert)(const nextev_event &)> class scan_iterator {
public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Event;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Event;

    scan_iterator() = default;
    explicit scan_iterator(const nextev_calendar *calendar) : calendar_(calendar) { ++*this; }
    Event operator*() const { return convert(event_); }
    scan_iterator &operator++() {
        if (nextev_calendar_scan(calendar_, &cursor_, &event_) != NEXTEV_OK) cursor_ = 0;
        return *this;
    }
    scan_iterator operator++(int) { return std::exchange(*this, ++scan_iterator(*this)); }
    bool operator==(const scan_iterator &other) const { return cursor_ == other.cursor_; }
    bool operator!=(const scan_iterator &other) const { return !(*this == other); }

private:
    const nextev_calendar *calendar_ = nullptr;
    std::uint64_t cursor_ = 0;
    nextev_event event_{};
};

} // namespace detail

/// A clock and its pending events, which run by time, then by higher priority, then in posting
/// order. Construct a nextev::calendar or a nextev::value_calendar, which add the ways to post.
///
/// Your callbacks, hooks and destructors may call the calendar, and may destroy it. While it
/// destroys all its events, as in a reset, it looks empty to their destructors and ignores what
/// they post.
template <class Time>
class basic_calendar : protected detail::owner<nextev_calendar, detail::calendar_state> {
    using hook_type = std::function<void(action, const nextev::event<Time> &)>;

public:
    /// Gives the handle for the C API. Leave taking, resetting, tracing and freeing to this class.
    nextev_calendar *native_handle() const noexcept { return handle_; }

    /// Gives the present time.
    Time now() const noexcept {
        return NEXTEV_DETAIL_TWIN(calendar_now)(handle_ || !state_ ? handle_
                                                                   : state_->library.get());
    }
    /// Counts the pending events.
    std::size_t size() const noexcept { return nextev_calendar_len(handle_); }
    /// Counts the pending events that are not passive.
    std::size_t active_size() const noexcept { return nextev_calendar_active_len(handle_); }
    /// Says whether no event is pending.
    bool empty() const noexcept { return size() == 0; }
    /// Says whether the event has neither been taken nor cancelled.
    bool is_pending(token it) const noexcept {
        return nextev_calendar_is_pending(handle_, nextev_token(it));
    }

    /// Moves an event to `time`, behind those of the same time and priority. Returns false if it is
    /// not pending.
    NEXTEV_DETAIL_THROWS bool reschedule(token it, detail::number<Time> time) {
        return call_plain(NEXTEV_DETAIL_TWIN(calendar_reschedule), nextev_token(it), time.time()) ==
               NEXTEV_OK;
    }
    /// Gives an event a new priority, behind those of the same time and priority. Returns false if
    /// it is not pending.
    NEXTEV_DETAIL_THROWS bool set_priority(token it, detail::priority priority) {
        return admits(priority) &&
               call(nextev_calendar_set_priority, nextev_token(it), priority.value) == NEXTEV_OK;
    }
    /// Makes an event passive, or active again. A passive event, such as a monitor, does not keep
    /// `run` going. Returns false if it is not pending.
    NEXTEV_DETAIL_THROWS bool set_passive(token it, bool passive = true) {
        return found(nextev_calendar_set_passive(handle_, nextev_token(it), passive));
    }
    /// Cancels every event, in running order.
    NEXTEV_DETAIL_THROWS void cancel_all() { call(nextev_calendar_cancel_all); }

    /// Moves the clock, which may reach a pending event's time but not pass it.
    NEXTEV_DETAIL_THROWS void advance_to(detail::number<Time> time) {
        check(NEXTEV_DETAIL_TWIN(calendar_advance_to)(handle_, time.time()));
    }
    /// Starts afresh at time 0. It destroys every event, and calls no cancel
    /// callback. Lists and resources that take their time from it keep their entities.
    NEXTEV_DETAIL_THROWS void reset() { reset_to(0); }
    /// Does as reset(), but starts the clock at `time`, which may be negative.
    NEXTEV_DETAIL_THROWS void reset_to(detail::number<Time> time) {
        if (!check(NEXTEV_DETAIL_TWIN(calendar_reset_to)(handle_, time.time()))) return;
        state_->first_refusal = NEXTEV_OK;
        discard([](detail::calendar_state &it) { it.discard_values(); });
    }
    /// Makes room for this many more events.
    NEXTEV_DETAIL_THROWS void reserve(detail::count<std::size_t> additional) {
        set(nextev_calendar_reserve, additional);
    }
    /// Gives back the library's memory that the pending events do not need.
    NEXTEV_DETAIL_THROWS void shrink_to_fit() { check(nextev_calendar_shrink_to_fit(handle_)); }

    /// Says why the first refused post or move since the last reset was refused, or gives
    /// NEXTEV_OK.
    nextev_status first_refusal() const noexcept {
        return state_ && state_->first_refusal != NEXTEV_OK
                   ? state_->first_refusal
                   : nextev_calendar_first_refusal(handle_);
    }
    /// Counts the events taken so far at the present time.
    std::uint64_t concurrent_events() const noexcept {
        return nextev_calendar_concurrent_events(handle_);
    }
    /// Says how many events shared their time.
    NEXTEV_DETAIL_THROWS nextev::same_time_stats same_time_stats() const {
        nextev::same_time_stats it{};
        check(nextev_calendar_same_time_stats(handle_, &it.instants, &it.events, &it.most));
        return it;
    }
    /// Switches the fingerprint on, starting it from 0, or off.
    NEXTEV_DETAIL_THROWS void set_fingerprint(bool on) {
        check(nextev_calendar_set_fingerprint(handle_, on));
    }
    /// Gives a hash of the times and priorities of the events taken, which tells whether two runs
    /// agree.
    std::uint64_t fingerprint() const noexcept { return nextev_calendar_fingerprint(handle_); }

    /// Sets a hook that is told of each post, move, cancellation and event taken. An empty hook
    /// ends that. If the hook throws, what it was told of stands, and that event's callbacks are
    /// not called.
    NEXTEV_DETAIL_THROWS void set_trace(hook_type hook) {
        std::shared_ptr<void> stored =
            hook ? std::make_shared<hook_type>(std::move(hook)) : nullptr;
        if (check(nextev_calendar_set_trace(handle_, stored ? tell : nullptr, state_.get())))
            state_->trace.swap(stored);
    }

protected:
    /// \cond
    NEXTEV_DETAIL_THROWS basic_calendar() : owner(nextev_calendar_new, detail::clock<Time>) {}
    basic_calendar(basic_calendar &&) noexcept = default;
    basic_calendar &operator=(basic_calendar &&) noexcept = default;
    ~basic_calendar() = default;

    // For whatever runs the user's code, which may destroy this object. It deals with a refusal.
    template <class F, class... Arguments>
    NEXTEV_DETAIL_THROWS nextev_status call(F function, Arguments... arguments) const {
        if (!handle_) {
            check(NEXTEV_INVALID_ARGUMENT);
            return NEXTEV_INVALID_ARGUMENT;
        }
        return call_with(*detail::open_call(*state_), function, arguments...);
    }

    // As call, for a function that runs none of the user's code but the hook.
    template <class F, class... Arguments>
    NEXTEV_DETAIL_THROWS nextev_status call_plain(F function, Arguments... arguments) const {
        return handle_ && !state_->trace ? call_with(*state_, function, arguments...)
                                         : call(function, arguments...);
    }

    // For a caller that keeps the state alive.
    template <class F, class... Arguments>
    NEXTEV_DETAIL_THROWS static nextev_status call_with(detail::calendar_state &state, F function,
                                                        Arguments... arguments) {
        const nextev_status status = function(state.library.get(), arguments...);
        return status == NEXTEV_OK ? status : settle(state, status);
    }

    template <class F, class Count> NEXTEV_DETAIL_THROWS void set(F function, Count count) {
        check(count.fits ? function(handle_, count.value) : NEXTEV_INVALID_ARGUMENT);
    }

    // Whether a post may go ahead.
    NEXTEV_DETAIL_THROWS bool admits(detail::priority priority) {
        if (handle_ && priority.fits) return true;
        if (handle_ && first_refusal() == NEXTEV_OK)
            state_->first_refusal = NEXTEV_INVALID_ARGUMENT;
        return check(NEXTEV_INVALID_ARGUMENT);
    }

    // Posts what `make` gives, and calls `undo` if the library refuses. `keep` is told of an event
    // that was posted, even if the hook then threw. `when` is the time, or a series' first time and
    // period.
    template <auto post, class Make, class Undo, class Keep, class... When>
    NEXTEV_DETAIL_THROWS token add_event(detail::priority priority, nextev_callback process,
                                         nextev_callback cancel, Make make, Undo undo, Keep keep,
                                         When... when) {
        if (!admits(priority)) return token{};
        const detail::open_call state(*state_);
        nextev_calendar *const calendar = handle_;
        void *const data = make(*state);
        nextev_token posted = 0;
        const nextev_status status =
            post(calendar, when.time()..., priority.value, process, cancel, data, &posted);
        if (status == NEXTEV_OK || posted)
            keep(calendar, data, posted);
        else
            undo(data);
        if (status != NEXTEV_OK) settle(*state, status);
        return token(posted);
    }

    // As add_event, where making and undoing run none of the user's code. Without a hook, nothing
    // can then destroy the state. A call to grow the pool is left to the other way too, since the
    // caller would have to save its registers for it.
    template <auto post, bool takes_cell, class Make, class Undo, class... When>
    NEXTEV_DETAIL_THROWS token add_plain(detail::priority priority, nextev_callback process,
                                         nextev_callback cancel, Make make, Undo undo,
                                         When... when) {
        if (!handle_ || !priority.fits || state_->trace ||
            (takes_cell && !state_->plain_cells.has_free()))
            return add_watched<post>(priority.value, priority.fits, process, cancel, make, undo,
                                     when.time()...);
        void *const data = make(*state_);
        nextev_token posted;
        const nextev_status status =
            post(handle_, when.time()..., priority.value, process, cancel, data, &posted);
        if (status == NEXTEV_OK) return token(posted);
        undo(data);
        settle(*state_, status);
        return token{};
    }
    // Its arguments are plain numbers, so that its caller needs nothing on the stack.
    template <auto post, class Make, class Undo, class... Times>
    NEXTEV_DETAIL_THROWS NEXTEV_DETAIL_COLD token add_watched(std::int64_t value, bool fits,
                                                              nextev_callback process,
                                                              nextev_callback cancel, Make make,
                                                              Undo undo, Times... times) {
        detail::priority priority(value);
        priority.fits = fits;
        return add_event<post>(
            priority, process, cancel, make, undo, [](auto...) {}, detail::number<Time>(times)...);
    }

    template <auto post, class... When>
    NEXTEV_DETAIL_THROWS token add_word(detail::priority priority, nextev_callback process,
                                        void *word, When... when) {
        return add_plain<post, false>(
            priority, process, nullptr, [word](auto &) { return word; }, [](void *) {}, when...);
    }

    // `visitor` is asked about each event before it is cancelled.
    template <class F> NEXTEV_DETAIL_THROWS void cancel_where(F visitor) {
        std::pair<F &, detail::calendar_state *> context(visitor, state_.get());
        const nextev_visitor relay = [](nextev_calendar *calendar, const nextev_event *it,
                                        void *passed) {
            const auto &[ask, state] = *static_cast<decltype(context) *>(passed);
            bool answer = false;
            if (!state->is_discarding)
                detail::catching(calendar, [&, &asked = ask] { answer = bool(asked(*it)); });
            return answer;
        };
        call(nextev_calendar_cancel_if, relay, &context);
    }

    NEXTEV_DETAIL_THROWS std::vector<nextev_token> first_tokens(std::size_t most) const {
        std::vector<nextev_token> tokens(most < size() ? most : size());
        if (most > 0 &&
            !check(nextev_calendar_first_tokens(handle_, tokens.data(), tokens.size(), nullptr)))
            tokens.clear();
        return tokens;
    }

    template <class Event>
    NEXTEV_DETAIL_THROWS std::vector<Event> list(Event (*convert)(const nextev_event &),
                                                 std::size_t most) const {
        const std::vector<nextev_token> tokens = first_tokens(most);
        std::vector<Event> all;
        all.reserve(tokens.size());
        for (const nextev_token it : tokens) all.push_back(*read(convert, nextev_calendar_get, it));
        return all;
    }

    template <class Event, class F, class... Arguments>
    NEXTEV_DETAIL_THROWS std::optional<Event> read(Event (*convert)(const nextev_event &),
                                                   F function, Arguments... arguments) const {
        nextev_event it;
        if (!found(function(handle_, arguments..., &it))) return std::nullopt;
        return convert(it);
    }

    static nextev::event<Time> brief(const nextev_event &it) noexcept {
        return {detail::twin<Time>(it.time, it.time_f64), it.priority, token(it.token)};
    }
    /// \endcond

private:
    friend class scoped_timer;

    NEXTEV_DETAIL_THROWS NEXTEV_DETAIL_COLD static nextev_status
    settle(detail::calendar_state &state, nextev_status status) {
        if (detail::rethrow(state.library.get(), status) != NEXTEV_STOPPED) detail::found(status);
        return status;
    }

    NEXTEV_DETAIL_THROWS static void tell(nextev_calendar *calendar, nextev_action what,
                                          const nextev_event *it, void *context) {
        auto &state = *static_cast<detail::calendar_state *>(context);
        if (state.is_discarding) return;
        detail::catching(calendar, [&] {
            // A copy, as the hook may replace itself.
            const std::shared_ptr<void> hook = state.trace;
            // If it throws, nobody else will see to an event that has gone.
            bool is_lost = it->cancel && !nextev_calendar_is_pending(calendar, it->token);
            std::optional<detail::loan> value;
            if (is_lost && state.held.owns(it->data)) value.emplace(calendar, *it);
            const detail::at_exit tidy([&] {
                if (is_lost && state.plain_cells.owns(it->data))
                    detail::plain_pool::release(it->data);
                if (is_lost && state.processes) state.processes->lose(*it);
            });
            (*static_cast<hook_type *>(hook.get()))(action(what), brief(*it));
            is_lost = false;
            if (value) value->hand_on();
        });
    }
};

} // namespace nextev
