/// \file
/// The calendar of values.
#pragma once

#include "basic_calendar.hpp"
#include "detail/copyable.hpp"
#include "detail/streams.hpp"

namespace nextev {

/// An event with its value, or with a reference to it.
template <class Value, class Time = std::int64_t> struct value_event {
    Time time;             ///< When it runs.
    std::int64_t priority; ///< Among events of one time, the higher runs first.
    nextev::token token;   ///< What posting it returned.
    Value value;           ///< What was posted.
};

/// A calendar for a simulator with its own loop and its own type of event, which may be any movable
/// type.
///
/// A pointer or a number travels in the event itself, and a value of up to 48 bytes costs no
/// allocation of its own. nextev::basic_calendar has the rest of the members.
template <class T, class Time = std::int64_t> class value_calendar : public basic_calendar<Time> {
    using base = basic_calendar<Time>;
    using when = detail::number<Time>;
    using pool = detail::pool;
    static constexpr bool in_word = detail::is_word<T>;
    // Whether the library, which compares bits, compares as == does.
    static constexpr bool is_identity =
        in_word && std::is_scalar_v<T> && !std::is_floating_point_v<T>;

public:
    /// An event that has been taken.
    using event = value_event<T, Time>;
    /// A pending event. Its value is a copy if that is a pointer or a number, and otherwise a
    /// reference that is good while the event is pending.
    using view = value_event<std::conditional_t<in_word, T, const T &>, Time>;

private:
    static view show(const nextev_event &it) noexcept {
        const auto [time, priority, named] = base::brief(it);
        if constexpr (in_word)
            return {time, priority, named, detail::from_word<T>(it.data)};
        else
            return {time, priority, named, pool::get<T>(it.data)};
    }

public:
    /// The iterator of begin().
    using iterator = detail::scan_iterator<view, show>;

    /// Makes an empty calendar at time 0.
    NEXTEV_DETAIL_THROWS value_calendar() {}

    /// Posts a value behind those of the same time and priority. If the post is refused, a value
    /// that was moved in is moved back, provided that `T` can be assigned.
    template <class U = T>
    NEXTEV_DETAIL_THROWS token post(when time, detail::priority priority, U &&value) {
        return add<NEXTEV_DETAIL_TWIN(calendar_post)>(priority, std::forward<U>(value), time);
    }
    /// Posts a value `delay` from now.
    template <class U = T>
    NEXTEV_DETAIL_THROWS token post_in(when delay, detail::priority priority, U &&value) {
        return add<NEXTEV_DETAIL_TWIN(calendar_post_in)>(priority, std::forward<U>(value), delay);
    }
    /// Posts a value ahead of those of the same time and priority.
    template <class U = T>
    NEXTEV_DETAIL_THROWS token post_ahead(when time, detail::priority priority, U &&value) {
        return add<NEXTEV_DETAIL_TWIN(calendar_post_ahead)>(priority, std::forward<U>(value), time);
    }
    /// Posts a series, which is due at `first + k * period` for k = 0, 1, 2 and so on. It stays
    /// pending, as one event with one token, until it is cancelled. Each pop gives a copy of the
    /// value.
    template <class U = T>
    NEXTEV_DETAIL_THROWS token post_every(when first, when period, detail::priority priority,
                                          U &&value) {
        copy_ = copy_of<T>;
        return add<NEXTEV_DETAIL_TWIN(calendar_post_every)>(priority, std::forward<U>(value), first,
                                                            period);
    }

    /// Posts a value with priority 0.
    template <class U = T> NEXTEV_DETAIL_THROWS token post(when time, U &&value) {
        return post(time, 0, std::forward<U>(value));
    }
    /// Posts a value `delay` from now, with priority 0.
    template <class U = T> NEXTEV_DETAIL_THROWS token post_in(when delay, U &&value) {
        return post_in(delay, 0, std::forward<U>(value));
    }
    /// Posts a value with priority 0, ahead of the others of that time and priority.
    template <class U = T> NEXTEV_DETAIL_THROWS token post_ahead(when time, U &&value) {
        return post_ahead(time, 0, std::forward<U>(value));
    }
    /// Posts a series with priority 0.
    template <class U = T>
    NEXTEV_DETAIL_THROWS token post_every(when first, when period, U &&value) {
        return post_every(first, period, 0, std::forward<U>(value));
    }

    /// Takes the next event, and moves the clock to it.
    NEXTEV_DETAIL_THROWS std::optional<event> pop() { return take(nextev_calendar_pop); }
    /// Takes the next event if it is due at or before `time`. If it is not, the clock stays.
    NEXTEV_DETAIL_THROWS std::optional<event> pop_until(when time) {
        return take(NEXTEV_DETAIL_TWIN(calendar_pop_until), time.time());
    }

    /// Removes an event, and hands its value back.
    NEXTEV_DETAIL_THROWS std::optional<T> cancel(token it) {
        nextev_event pending;
        std::optional<T> value;
        if (!this->found(nextev_calendar_get(this->handle_, nextev_token(it), &pending)))
            return value;
        if constexpr (in_word)
            value.emplace(detail::from_word<T>(pending.data));
        else if (copy_ && !pool::at(pending.data).destroy) // a pop of it is under way
            value.emplace(copy_(pool::get<T>(pending.data)));
        else
            value.emplace(std::move(pool::get<T>(pending.data)));
        this->call(nextev_calendar_cancel, pending.token);
        return value;
    }
    /// Cancels, in running order, the events whose view `matches` returns true for.
    template <class F> NEXTEV_DETAIL_THROWS void cancel_if(F matches) {
        this->cancel_where([&](const nextev_event &it) { return matches(show(it)); });
    }
    /// Cancels, in running order, the events whose value equals this, and returns how many.
    template <class U = T> NEXTEV_DETAIL_THROWS std::size_t cancel_data(const U &value) {
        std::size_t count = 0;
        if constexpr (is_identity) {
            this->call(nextev_calendar_cancel_data, detail::to_word<T>(value), &count);
        } else {
            // All are chosen first, since `value` may be one of them.
            std::vector<nextev_token> chosen;
            for (const view &it : *this)
                if (it.value == value) chosen.push_back(nextev_token(it.token));
            if (!this->check(
                    nextev_calendar_sort_tokens(this->handle_, chosen.data(), chosen.size())))
                return 0;
            const detail::open_call state(*this->state_);
            for (const nextev_token it : chosen)
                count += !state->is_discarding &&
                         base::call_with(*state, nextev_calendar_cancel, it) == NEXTEV_OK;
        }
        return count;
    }

    /// Shows a pending event.
    NEXTEV_DETAIL_THROWS std::optional<view> get(token it) const {
        return this->read(show, nextev_calendar_get, nextev_token(it));
    }
    /// Shows the next event. An earlier one may still be posted.
    NEXTEV_DETAIL_THROWS std::optional<view> peek() {
        return this->read(show, nextev_calendar_peek);
    }
    /// Shows the event that will run first of those whose value equals this. It takes time in
    /// proportion to the number pending at most, and much less for an event that runs soon.
    template <class U = T> NEXTEV_DETAIL_THROWS std::optional<view> find(const U &value) {
        if constexpr (is_identity) {
            return this->read(show, nextev_calendar_find, detail::to_word<T>(value));
        } else {
            if (auto next = peek(); !next || next->value == value) return next;
            // The soonest first, for as long as that is cheap beside a look at them all.
            for (std::size_t reach = 16; reach <= this->size() / 32; reach *= 8)
                for (const nextev_token soon : this->first_tokens(reach))
                    if (auto it = get(token(soon)); it && it->value == value) return it;
            nextev_token pair[2] = {};
            for (const view &it : *this) {
                if (!(it.value == value)) continue;
                pair[pair[0] != 0] = nextev_token(it.token);
                nextev_calendar_sort_tokens(this->handle_, pair, pair[1] ? 2 : 1);
            }
            return get(token(pair[0]));
        }
    }
    /// Shows the first `most` pending events, in running order.
    NEXTEV_DETAIL_THROWS std::vector<view> events(std::size_t most = SIZE_MAX) const {
        return this->list(show, most);
    }
    /// Starts a loop over the pending events, in no promised order, with no sort and no allocation.
    /// The loop may post, move, cancel and pop. It sees once each event that stays pending.
    iterator begin() const { return iterator(this->handle_); }
    /// Ends that loop.
    iterator end() const { return {}; }

    /// Writes the time, the pending events with their order, tokens and values, the counts and the
    /// settings to a binary stream, whose state then tells whether that worked.
    ///
    /// `write(std::ostream &, const T &)` writes one value. Numbers need no such function.
    template <class Write = detail::as_number<T>>
    NEXTEV_DETAIL_THROWS std::ostream &save(std::ostream &out, Write write = {}) const {
        const auto write_all = [&](std::ostream &items) {
            for (const view &it : *this) {
                detail::as_number<token>()(items, it.token);
                write(items, it.value);
            }
        };
        return detail::write_with_items(out, nextev_calendar_save, this->handle_, this->size(),
                                        write_all);
    }
    /// Replaces the state with one that was saved, and destroys the events that were pending. Bytes
    /// that are refused change nothing. Load whatever takes its time from this calendar afterwards.
    ///
    /// `read_value(std::istream &)` reads one value and returns it, or sets the stream's `failbit`.
    ///
    /// A token from before the save means what it meant then, and any other may now name an
    /// unrelated event. Every scoped_timer from before the load lets go of its event.
    ///
    /// If `T` cannot be copied, bytes that hold a series are refused as NEXTEV_DAMAGED. If this
    /// does not compile for want of a copy, delete the copy constructor of the class that has none.
    ///
    /// The bytes do not say what type the values had. Two pointers to one object are read one by
    /// one, so write an object's number and look it up in `read_value`.
    template <class Read = detail::as_number<T>>
    NEXTEV_DETAIL_THROWS bool load(std::istream &in, Read read_value = {}) {
        constexpr bool can_copy = detail::can_copy<T>();
        if (!this->admits(0)) return false;
        std::string bytes;
        std::vector<nextev_event> loaded;
        // Until they belong to the calendar, the new values count as in use.
        bool is_loaded = false;
        const detail::open_call state(*this->state_);
        const detail::at_exit settle([&] {
            if constexpr (!in_word) {
                for (const nextev_event &it : loaded)
                    if (it.data) pool::at(it.data).destroy = pool::destroy<T>;
                for (const nextev_event &it : loaded)
                    if (it.data && !is_loaded) detail::drop(nullptr, it.data);
            }
        });
        nextev_status status = detail::read_with_items(
            in, nextev_calendar_load, this->handle_, bytes, [&](std::istream &items) {
                nextev_event &it = loaded.emplace_back();
                it.token = detail::as_number<nextev_token>()(items);
                if constexpr (in_word) {
                    it.data = detail::to_word<T>(read_value(items));
                } else {
                    it.cancel = detail::drop;
                    it.data = state->held.template put<T>(read_value(items));
                    pool::at(it.data).destroy = nullptr;
                }
            });
        const bool has_series = status == NEXTEV_OK && detail::count_series(bytes) > 0;
        // Only a calendar of another type can have saved those.
        if (has_series && !can_copy) status = NEXTEV_DAMAGED;
        if (status == NEXTEV_OK)
            status = nextev_calendar_load(this->handle_, bytes.data(), bytes.size(), loaded.data(),
                                          loaded.size());
        if (!this->check(status == NEXTEV_NOT_FOUND ? NEXTEV_DAMAGED : status)) return false;
        if constexpr (can_copy) copy_ = has_series ? &copy_of<T> : nullptr;
        is_loaded = true;
        state->loads++;
        state->first_refusal = NEXTEV_OK;
        this->discard([](detail::calendar_state &it) { it.held.clear(); });
        return true;
    }

private:
    // A template, so that an explicit instantiation of the class leaves it out.
    template <class U> NEXTEV_DETAIL_THROWS static U copy_of(U &it) {
        return U(std::as_const(it)); // If it has no copy, give it `U(U &&) = default;`.
    }

    template <auto poster, class U, class... When>
    NEXTEV_DETAIL_THROWS token add(detail::priority priority, U &&value, When... times) {
        static_assert(std::is_convertible_v<U, T>, "the value is of the calendar's type");
        if constexpr (in_word) {
            return this->template add_word<poster>(priority, nullptr, detail::to_word<T>(value),
                                                   times...);
        } else {
            const auto make = [&](auto &state) {
                return state.held.template put<T>(std::forward<U>(value));
            };
            const auto hand_back = [&](void *address) {
                const pool::lease lease{address};
                if constexpr (std::is_same_v<U, T> && std::is_move_assignable_v<T>)
                    value = std::move(pool::get<T>(address));
            };
            return this->template add_event<poster>(
                priority, nullptr, detail::drop, make, hand_back, [](auto...) {}, times...);
        }
    }

    template <class Pop, class... Limit>
    NEXTEV_DETAIL_THROWS std::optional<event> take(Pop popper, Limit... limit) {
        nextev_event it;
        if constexpr (in_word) {
            if (this->call_plain(popper, limit..., &it) != NEXTEV_OK) return std::nullopt;
            return show(it);
        } else {
            if (!this->admits(0)) return std::nullopt;
            const detail::open_call state(*this->state_);
            nextev_calendar *const handle = this->handle_;
            const auto copy = copy_;
            // It may be a series, which stays pending unless the hook cancels it.
            std::optional<detail::loan> loan;
            if (copy && nextev_calendar_peek(handle, &it) == NEXTEV_OK) loan.emplace(handle, it);
            if (this->call(popper, limit..., &it) != NEXTEV_OK) return std::nullopt;
            const auto [time, priority, named] = base::brief(it);
            if (!loan) return event{time, priority, named, std::move(*pool::last_use<T>(it.data))};
            T &value = pool::get<T>(it.data);
            if (nextev_calendar_is_pending(handle, it.token))
                return event{time, priority, named, copy(value)};
            return event{time, priority, named, std::move(value)};
        }
    }

    // Set only once there may be a series, since it needs T to be copyable and slows each pop.
    T (*copy_)(T &) = nullptr;
};

} // namespace nextev
