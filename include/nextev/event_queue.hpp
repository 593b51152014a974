/// \file
/// The event queue.
#pragma once

#include "detail/number.hpp"
#include "detail/owner.hpp"

namespace nextev {

/// A heap of timed values of any movable type, whose every operation has a worst-case bound. Equal
/// times leave in the order in which they came.
///
/// It has no priorities and cannot cancel. It is the fastest structure where masses of events share
/// their time. While it destroys all its values, it looks empty to their destructors and ignores
/// what they insert.
template <class T, class Time = std::int64_t>
class event_queue : detail::owner<nextev_event_queue, detail::owned_state<nextev_event_queue>> {
    static constexpr bool in_word = detail::is_word<T>;
    using view = std::conditional_t<in_word, T, const T &>;

public:
    /// Makes an empty queue.
    NEXTEV_DETAIL_THROWS event_queue() : owner(nextev_event_queue_new, detail::clock<Time>) {}

    /// Gives the handle for the C API.
    nextev_event_queue *native_handle() const noexcept { return handle_; }
    /// Counts the events.
    std::size_t size() const noexcept { return nextev_event_queue_len(handle_); }
    /// Says whether there are no events.
    bool empty() const noexcept { return size() == 0; }
    /// Gives the time last popped, which is the earliest that insert() accepts.
    NEXTEV_DETAIL_THROWS std::optional<Time> last_time() const {
        Time time;
        if (!found(NEXTEV_DETAIL_TWIN(event_queue_last_time)(handle_, &time))) return {};
        return time;
    }
    /// Makes room for this many more events.
    NEXTEV_DETAIL_THROWS void reserve(detail::count<std::size_t> additional) {
        check(additional.fits ? nextev_event_queue_reserve(handle_, additional.value)
                              : NEXTEV_INVALID_ARGUMENT);
    }

    /// Adds an event. Until the first pop, any valid time will do.
    NEXTEV_DETAIL_THROWS void insert(detail::number<Time> given, T event) {
        // A negative fraction is cut towards 0, unless that would hide that it is in the past.
        const Time time =
            given.rounded_up && last_time() != given.value ? given.value : given.time();
        if constexpr (in_word) {
            check(NEXTEV_DETAIL_TWIN(event_queue_insert)(handle_, time, detail::to_word(event)));
        } else {
            if (!handle_) {
                check(NEXTEV_INVALID_ARGUMENT);
                return;
            }
            const detail::open_call state(*state_);
            detail::pool::lease undo{state->held.template put<T>(std::move(event))};
            if (check(NEXTEV_DETAIL_TWIN(event_queue_insert)(handle_, time, undo.address)))
                undo.address = nullptr;
        }
    }

    /// Shows the next event and its time.
    NEXTEV_DETAIL_THROWS std::optional<std::pair<Time, view>> peek() const {
        Time time;
        void *word;
        if (!found(NEXTEV_DETAIL_TWIN(event_queue_peek)(handle_, &time, &word))) return {};
        if constexpr (in_word)
            return {{time, detail::from_word<T>(word)}};
        else
            return {{time, detail::pool::get<T>(word)}};
    }

    /// Removes the next event, and returns it with its time.
    NEXTEV_DETAIL_THROWS std::optional<std::pair<Time, T>> pop() {
        Time time;
        void *word;
        if (!found(NEXTEV_DETAIL_TWIN(event_queue_pop)(handle_, &time, &word))) return {};
        if constexpr (in_word) {
            return {{time, detail::from_word<T>(word)}};
        } else {
            const detail::open_call state(*state_);
            return {{time, std::move(*detail::pool::last_use<T>(word))}};
        }
    }

    /// Destroys every event, and forgets the time last popped.
    NEXTEV_DETAIL_THROWS void clear() {
        if (check(nextev_event_queue_clear(handle_)))
            discard([](auto &it) { it.discard_values(); });
    }
};

} // namespace nextev
