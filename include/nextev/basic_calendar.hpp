// What the calendar of closures and the calendar of values have in common.
#pragma once

#include "detail/calls.hpp"
#include "detail/number.hpp"
#include "detail/pool.hpp"

#include <functional>
#include <iterator>

namespace nextev {

namespace detail {

struct calendar_state {
    pool held;
    std::shared_ptr<void> trace;
    nextev_status first_refusal = NEXTEV_OK; // if it was one that the library never saw
    handle<nextev_calendar> calendar;        // last, so that it goes before what it points to
};

inline void drop(nextev_calendar *, void *home) { const pool::lease lease{home}; }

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

// A clock and its pending events, which run by time, then higher priority, then posting order.
// Construct a `calendar` or a `value_calendar`.
template <class Time> class basic_calendar {
    using hook_type = std::function<void(action, const nextev::event<Time> &)>;

public:
    // For the C API. Leave taking, resetting, tracing and freeing to this class.
    nextev_calendar *native_handle() const noexcept { return handle_; }

    // The present time.
    Time now() const noexcept { return NEXTEV_DETAIL_TWIN(calendar_now)(handle_); }
    // The number of pending events.
    std::size_t size() const noexcept { return nextev_calendar_len(handle_); }
    // The number of pending events that are not passive.
    std::size_t active_size() const noexcept { return nextev_calendar_active_len(handle_); }
    // Whether no event is pending.
    bool empty() const noexcept { return size() == 0; }
    // Whether the event has neither been taken nor cancelled.
    bool is_pending(token it) const noexcept {
        return nextev_calendar_is_pending(handle_, nextev_token(it));
    }

    // Moves an event behind its equals at `time`. False if it is not pending.
    bool reschedule(token it, detail::number<Time> time) {
        return detail::found(
            call(NEXTEV_DETAIL_TWIN(calendar_reschedule), nextev_token(it), time.time()));
    }
    // Gives an event a new priority, behind its equals. False if it is not pending.
    bool set_priority(token it, detail::priority priority) {
        return admits(priority) &&
               detail::found(call(nextev_calendar_set_priority, nextev_token(it), priority.value));
    }
    // A passive event does not keep `run` going, and is not in active_size. False if not pending.
    bool set_passive(token it, bool passive = true) {
        return detail::found(nextev_calendar_set_passive(handle_, nextev_token(it), passive));
    }
    // Cancels every event, in running order.
    void cancel_all() { detail::check(call(nextev_calendar_cancel_all)); }

    // Moves the clock, which may reach a pending event's time but not pass it.
    void advance_to(detail::number<Time> time) {
        detail::check(NEXTEV_DETAIL_TWIN(calendar_advance_to)(handle_, time.time()));
    }
    // Starts the next replication at time 0. Destroys every event, and calls no cancel callback.
    void reset() { reset_to(0); }
    // As reset, but the clock starts at `time`, which may be negative.
    void reset_to(detail::number<Time> time) {
        const auto alive = state_;
        if (!detail::check(NEXTEV_DETAIL_TWIN(calendar_reset_to)(handle_, time.time()))) return;
        alive->first_refusal = NEXTEV_OK;
        alive->held.clear();
    }
    // Makes room for so many more events.
    void reserve(detail::count<std::size_t> additional) {
        set(nextev_calendar_reserve, additional);
    }
    // Gives back the library's memory that the pending events do not need.
    void shrink_to_fit() { detail::check(nextev_calendar_shrink_to_fit(handle_)); }

    // Why the first refused post or move since the last reset was refused, or NEXTEV_OK.
    nextev_status first_refusal() const noexcept {
        return state_ && state_->first_refusal != NEXTEV_OK
                   ? state_->first_refusal
                   : nextev_calendar_first_refusal(handle_);
    }
    // The number of events taken so far at the present time.
    std::uint64_t concurrent_events() const noexcept {
        return nextev_calendar_concurrent_events(handle_);
    }
    // How many events shared their time.
    nextev::same_time_stats same_time_stats() const {
        nextev::same_time_stats it{};
        detail::check(nextev_calendar_same_time_stats(handle_, &it.instants, &it.events, &it.most));
        return it;
    }
    // Switches the fingerprint on, starting it from 0, or off.
    void set_fingerprint(bool on) { detail::check(nextev_calendar_set_fingerprint(handle_, on)); }
    // A hash of the times and priorities of the events taken, which tells whether two runs agree.
    std::uint64_t fingerprint() const noexcept { return nextev_calendar_fingerprint(handle_); }

    // Sets a hook that is told of each post, move, cancellation and event taken; an empty one ends
    // that. If it throws, what it was told of stands, and that event's callbacks are not called.
    void set_trace(hook_type hook) {
        auto stored = hook ? std::make_shared<hook_type>(std::move(hook)) : nullptr;
        if (detail::check(
                nextev_calendar_set_trace(handle_, stored ? tell : nullptr, state_.get())))
            state_->trace = std::move(stored);
    }

protected:
    basic_calendar() : state_(std::make_shared<detail::calendar_state>()) {
        state_->calendar = detail::own(handle_ = nextev_calendar_new(detail::clock<Time>));
    }
    basic_calendar(basic_calendar &&other) noexcept
        : state_(std::move(other.state_)), handle_(std::exchange(other.handle_, nullptr)) {}
    basic_calendar &operator=(basic_calendar &&other) noexcept {
        basic_calendar old(std::move(other));
        state_.swap(old.state_);
        std::swap(handle_, old.handle_);
        return *this;
    }
    // From inside one of its own events, this ends the run, which then frees everything.
    ~basic_calendar() { nextev_calendar_stop(handle_); }

    // For whatever runs the user's code, which may destroy this object.
    template <class F, class... Arguments>
    nextev_status call(F function, Arguments... arguments) const {
        const auto alive = state_;
        return function(handle_, arguments...);
    }

    template <class F, class Count> void set(F function, Count count) {
        detail::check(count.fits ? function(handle_, count.value) : NEXTEV_INVALID_ARGUMENT);
    }

    // `when` is the time, or a series' first time and period.
    template <class Post, class... When>
    token add_word(Post post, detail::priority priority, nextev_callback process, void *word,
                   When... when) {
        nextev_token posted = 0;
        if (admits(priority))
            detail::check(
                post(handle_, when.time()..., priority.value, process, nullptr, word, &posted));
        return token(posted);
    }

    // `keep` is given the home and token of an event that was posted, even if the hook then threw.
    template <class Held, class Post, class Value, class Keep, class... When>
    token add_held(Post post, detail::priority priority, nextev_callback process,
                   nextev_callback cancel, Value &&value, Keep keep, When... when) {
        if (!state_) return detail::fail(NEXTEV_INVALID_ARGUMENT), token{};
        if (!admits(priority)) return token{};
        void *const home = state_->held.template put<Held>(std::forward<Value>(value));
        nextev_token posted = 0;
        const detail::at_exit settle(
            [&] { posted ? keep(home, posted) : detail::drop(nullptr, home); });
        detail::check(
            post(handle_, when.time()..., priority.value, process, cancel, home, &posted));
        return token(posted);
    }

    // `function` is nextev_calendar_visit or nextev_calendar_cancel_if.
    template <class Walk, class F> void walk(Walk function, F visitor) const {
        const nextev_visitor relay = [](nextev_calendar *, const nextev_event *it, void *context) {
            return bool((*static_cast<F *>(context))(*it));
        };
        detail::check(call(function, relay, &visitor));
    }

    template <class Event>
    std::vector<Event> list(Event (*convert)(const nextev_event &), std::size_t most) const {
        std::vector<Event> all;
        if (most > 0)
            walk(nextev_calendar_visit, [&](const nextev_event &it) {
                return all.push_back(convert(it)), all.size() < most;
            });
        return all;
    }

    template <class Event, class F, class... Arguments>
    std::optional<Event> read(Event (*convert)(const nextev_event &), F function,
                              Arguments... arguments) const {
        nextev_event it;
        if (!detail::found(function(handle_, arguments..., &it))) return std::nullopt;
        return convert(it);
    }

    static nextev::event<Time> brief(const nextev_event &it) {
        return {detail::twin<Time>(it.time, it.time_f64), it.priority, token(it.token)};
    }

    std::shared_ptr<detail::calendar_state> state_;

private:
    friend class scoped_timer;

    bool admits(detail::priority priority) {
        if (priority.fits) return true;
        if (first_refusal() == NEXTEV_OK) state_->first_refusal = NEXTEV_INVALID_ARGUMENT;
        return detail::check(NEXTEV_INVALID_ARGUMENT);
    }

    static void tell(nextev_calendar *calendar, nextev_action what, const nextev_event *it,
                     void *context) {
        auto &state = *static_cast<detail::calendar_state *>(context);
        // A copy, as the hook may replace itself.
        const std::shared_ptr<void> hook = state.trace;
        // If it throws, nobody else will see to an event that has gone.
        bool orphaned = it->cancel && !nextev_calendar_is_pending(calendar, it->token);
        const detail::at_exit tidy([&] {
            if (orphaned && state.held.owns(it->data)) detail::drop(calendar, it->data);
        });
        (*static_cast<hook_type *>(hook.get()))(action(what), brief(*it));
        orphaned = false;
    }

    nextev_calendar *handle_ = nullptr; // the state's, one load nearer
};

} // namespace nextev
