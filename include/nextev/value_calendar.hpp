// The calendar of values.
#pragma once

#include "basic_calendar.hpp"

#include <tuple>

namespace nextev {

// An event with its value, or with a reference to it.
template <class Value, class Time = std::int64_t> struct value_event {
    Time time;             // when it runs
    std::int64_t priority; // among events of one time, the higher runs first
    nextev::token token;   // what posting it returned
    Value value;           // what was posted
};

// For a simulator with its own loop and its own type of event, which may be any movable type. A
// pointer or the like travels in the event itself, and up to 48 bytes cost no allocation of their
// own. basic_calendar has the rest of the members.
template <class T, class Time = std::int64_t> class value_calendar : public basic_calendar<Time> {
    using base = basic_calendar<Time>;
    using when = detail::number<Time>;
    static constexpr bool in_word = detail::is_word<T>;
    // Whether the library, which compares bits, compares as == does.
    static constexpr bool is_identity =
        in_word && std::is_scalar_v<T> && !std::is_floating_point_v<T>;

public:
    // An event that has been taken.
    using event = value_event<T, Time>;
    // A pending event. Its value is a copy of a pointer or the like, and otherwise a reference that
    // is good while the event is pending.
    using view = value_event<std::conditional_t<in_word, T, const T &>, Time>;

private:
    static view show(const nextev_event &it) {
        const auto [time, priority, named] = base::brief(it);
        if constexpr (in_word)
            return {time, priority, named, detail::from_word<T>(it.data)};
        else
            return {time, priority, named, detail::pool::get<T>(it.data)};
    }

public:
    // See begin.
    using iterator = detail::scan_iterator<view, show>;

    // An empty calendar at time 0.
    value_calendar() {}

    // Posts a value behind those of the same time and priority. If it is refused, a value that was
    // moved in is moved back, where T can be assigned.
    template <class U = T> token post(when time, detail::priority priority, U &&value) {
        return add(NEXTEV_DETAIL_TWIN(calendar_post), priority, nullptr, std::forward<U>(value),
                   time);
    }
    // Posts a value `delay` from now.
    template <class U = T> token post_in(when delay, detail::priority priority, U &&value) {
        return add(NEXTEV_DETAIL_TWIN(calendar_post_in), priority, nullptr, std::forward<U>(value),
                   delay);
    }
    // Posts a value ahead of those of the same time and priority.
    template <class U = T> token post_ahead(when time, detail::priority priority, U &&value) {
        return add(NEXTEV_DETAIL_TWIN(calendar_post_ahead), priority, nullptr,
                   std::forward<U>(value), time);
    }
    // Posts a series at `first + k * period`, which is one event with one token until it is
    // cancelled. Each pop of it gives a copy of the value.
    template <class U = T>
    token post_every(when first, when period, detail::priority priority, U &&value) {
        copy_ = [](const nextev_event &it) {
            const view shown = show(it);
            return event{shown.time, shown.priority, shown.token, shown.value};
        };
        // A callback, which is never called, marks it as a series.
        return add(NEXTEV_DETAIL_TWIN(calendar_post_every), priority, detail::drop,
                   std::forward<U>(value), first, period);
    }

    // As post, with priority 0.
    template <class U = T> token post(when time, U &&value) {
        return post(time, 0, std::forward<U>(value));
    }
    // As post_in, with priority 0.
    template <class U = T> token post_in(when delay, U &&value) {
        return post_in(delay, 0, std::forward<U>(value));
    }
    // As post_ahead, with priority 0.
    template <class U = T> token post_ahead(when time, U &&value) {
        return post_ahead(time, 0, std::forward<U>(value));
    }
    // As post_every, with priority 0.
    template <class U = T> token post_every(when first, when period, U &&value) {
        return post_every(first, period, 0, std::forward<U>(value));
    }

    // Takes the next event, and moves the clock to it.
    std::optional<event> pop() { return take(nextev_calendar_pop); }
    // As pop, if the next event is due at or before `time`. If not, the clock stays.
    std::optional<event> pop_until(when time) {
        return take(NEXTEV_DETAIL_TWIN(calendar_pop_until), time.time());
    }

    // Removes an event, and hands its value back.
    std::optional<T> cancel(token it) {
        nextev_event pending;
        std::optional<T> value;
        if (!detail::found(nextev_calendar_get(this->native_handle(), nextev_token(it), &pending)))
            return value;
        if constexpr (in_word)
            value.emplace(detail::from_word<T>(pending.data));
        else
            value.emplace(std::move(detail::pool::get<T>(pending.data)));
        nextev_calendar_cancel(this->native_handle(), pending.token);
        return value;
    }
    // Cancels, in running order, the events whose view `matches` returns true for.
    template <class F> void cancel_if(F matches) {
        this->walk(nextev_calendar_cancel_if,
                   [&](const nextev_event &it) { return matches(show(it)); });
    }
    // Cancels the events whose value equals this, and returns how many. Fastest for a pointer or an
    // integer.
    template <class U = T> std::size_t cancel_data(const U &value) {
        std::size_t count = 0;
        if constexpr (is_identity) {
            detail::check(
                this->call(nextev_calendar_cancel_data, detail::to_word<T>(value), &count));
        } else {
            // Chosen first, since `value` may be one of them.
            std::vector<token> chosen;
            for (const view &it : events())
                if (it.value == value) chosen.push_back(it.token);
            for (token it : chosen) count += cancel(it).has_value();
        }
        return count;
    }

    // A pending event.
    std::optional<view> get(token it) const {
        return this->read(show, nextev_calendar_get, nextev_token(it));
    }
    // The next event. An earlier one may still be posted.
    std::optional<view> peek() { return this->read(show, nextev_calendar_peek); }
    // Of the events whose value equals this, the one that will run first. Fastest for a pointer or
    // an integer.
    template <class U = T> std::optional<view> find(const U &value) {
        if constexpr (is_identity) {
            return this->read(show, nextev_calendar_find, detail::to_word<T>(value));
        } else {
            std::optional<view> found;
            this->walk(nextev_calendar_visit, [&](const nextev_event &it) {
                if (show(it).value == value) found.emplace(show(it));
                return !found;
            });
            return found;
        }
    }
    // The first `most` pending events, in running order.
    std::vector<view> events(std::size_t most = SIZE_MAX) const { return this->list(show, most); }
    // The pending events in no promised order, with no sort and no allocation. The loop may post,
    // move, cancel and pop: it sees once each event that stays pending.
    iterator begin() const { return iterator(this->native_handle()); }
    // Where that range ends.
    iterator end() const { return {}; }

private:
    template <class Post, class U, class... When>
    token add(Post poster, detail::priority priority, nextev_callback mark, U &&value,
              When... times) {
        static_assert(std::is_convertible_v<U, T>, "the value is of the calendar's type");
        if constexpr (in_word) {
            return this->add_word(poster, priority, nullptr, detail::to_word<T>(value), times...);
        } else {
            const auto hand_back = [&](nextev_calendar *calendar, auto... arguments) {
                const nextev_status status = poster(calendar, arguments...);
                if constexpr (std::is_same_v<U, T> && std::is_move_assignable_v<T>) {
                    void *home = std::get<sizeof...(arguments) - 2>(std::tuple(arguments...));
                    if (status != NEXTEV_OK) value = std::move(detail::pool::get<T>(home));
                }
                return status;
            };
            return this->template add_held<T>(
                hand_back, priority, mark, detail::drop, std::forward<U>(value),
                [](void *, nextev_token) {}, times...);
        }
    }

    template <class Pop, class... Limit> std::optional<event> take(Pop popper, Limit... limit) {
        nextev_calendar *const handle = this->native_handle();
        nextev_event it;
        if constexpr (in_word) {
            if (!detail::found(popper(handle, limit..., &it))) return std::nullopt;
            return show(it);
        } else {
            // Copied first, since the trace hook may cancel it.
            if (copy_ && nextev_calendar_peek(handle, &it) == NEXTEV_OK && it.process) {
                std::optional<event> occurrence(copy_(it));
                if (!detail::found(popper(handle, limit..., nullptr))) occurrence.reset();
                return occurrence;
            }
            if (!detail::found(popper(handle, limit..., &it))) return std::nullopt;
            const detail::pool::lease lease{it.data};
            const auto [time, priority, named] = base::brief(it);
            return event{time, priority, named, std::move(detail::pool::get<T>(it.data))};
        }
    }

    // Set by the first series, so that nothing else needs T to be copyable.
    event (*copy_)(const nextev_event &) = nullptr;
};

} // namespace nextev
