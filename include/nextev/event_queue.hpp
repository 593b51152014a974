// The event queue.
#pragma once

#include "detail/calls.hpp"
#include "detail/number.hpp"
#include "detail/pool.hpp"

namespace nextev {

// A plain heap of timed values of any movable type, whose every operation has a worst-case bound.
// Equal times leave in the order in which they came.
template <class T, class Time = std::int64_t> class event_queue {
    static constexpr bool in_word = detail::is_word<T>;
    using view = std::conditional_t<in_word, T, const T &>;

public:
    // For the C API.
    nextev_event_queue *native_handle() const noexcept { return queue_.get(); }
    // The number of events.
    std::size_t size() const noexcept { return nextev_event_queue_len(native_handle()); }
    // Whether there are none.
    bool empty() const noexcept { return size() == 0; }
    // The time last popped, which is the earliest that insert accepts.
    std::optional<Time> last_time() const {
        return detail::ask<Time>(NEXTEV_DETAIL_TWIN(event_queue_last_time), native_handle());
    }
    // Makes room for so many more events.
    void reserve(detail::count<std::size_t> additional) {
        detail::check(additional.fits
                          ? nextev_event_queue_reserve(native_handle(), additional.value)
                          : NEXTEV_INVALID_ARGUMENT);
    }

    // Adds an event. Until the first pop, any valid time will do.
    void insert(detail::number<Time> given, T event) {
        if (!queue_) return detail::fail(NEXTEV_INVALID_ARGUMENT);
        // A negative fraction is cut towards 0, unless that would hide that it is in the past.
        const Time time =
            given.rounded_up && last_time() != given.value ? given.value : given.time();
        detail::pool::lease undo{nullptr};
        void *word;
        if constexpr (in_word)
            word = detail::to_word(event);
        else
            word = undo.home = events_->put<T>(std::move(event));
        if (detail::check(NEXTEV_DETAIL_TWIN(event_queue_insert)(native_handle(), time, word)))
            undo.home = nullptr;
    }

    // The next event and its time.
    std::optional<std::pair<Time, view>> peek() const {
        Time time;
        void *word;
        if (!detail::found(NEXTEV_DETAIL_TWIN(event_queue_peek)(native_handle(), &time, &word)))
            return {};
        if constexpr (in_word)
            return {{time, detail::from_word<T>(word)}};
        else
            return {{time, detail::pool::get<T>(word)}};
    }

    // Removes the next event, and returns it with its time.
    std::optional<std::pair<Time, T>> pop() {
        Time time;
        void *word;
        if (!detail::found(NEXTEV_DETAIL_TWIN(event_queue_pop)(native_handle(), &time, &word)))
            return {};
        const detail::pool::lease lease{in_word ? nullptr : word};
        if constexpr (in_word)
            return {{time, detail::from_word<T>(word)}};
        else
            return {{time, std::move(detail::pool::get<T>(word))}};
    }

    // Destroys every event, and forgets the time last popped.
    void clear() {
        if (detail::check(nextev_event_queue_clear(native_handle()))) events_->clear();
    }

private:
    std::unique_ptr<detail::pool> events_ = std::make_unique<detail::pool>();
    detail::handle<nextev_event_queue> queue_ =
        detail::own(nextev_event_queue_new(detail::clock<Time>));
};

} // namespace nextev
