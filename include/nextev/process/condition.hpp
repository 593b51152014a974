/// \file
/// Waiting until somebody says so, or until something is so.
#pragma once

#include "detail/condition_state.hpp"
#include "detail/waitable_handle.hpp"

namespace nextev {
NEXTEV_DETAIL_BEGIN_THROWS

template <class State> class basic_stock;

/// A line of processes that wait until they are notified, or until a test holds. A notification
/// that finds nobody waiting is forgotten.
template <class Time = std::int64_t> class condition {
    using limit = detail::patience<Time>;

public:
    /// Makes a condition that nobody waits for.
    explicit condition(simulation<Time> &source) : state_(source) {}

    /// Waits for a notification, for at most `patience` if that is given.
    detail::awaitable<detail::notification_wait> wait(limit patience = {}) const noexcept {
        return {state_.share(), patience};
    }
    /// Waits until `test()` is true, for at most `patience` if that is given. It gives wake::done
    /// only if the test holds at the moment when the process goes on. The test is copied, and must
    /// change nothing. An exception from it comes out of the `co_await`.
    ///
    /// If the test holds at once, the process goes on, even past others who wait. If not, it is
    /// tested after each notification, after each change to what this condition watches, and when
    /// its patience runs out. The tests come at the present time, but never inside the call that
    /// notified. They start from the oldest, and a process whose test holds runs before the next is
    /// tested. They run in an event, so cancelling that event, as `cancel_all` does, cancels the
    /// notification.
    template <class Test>
    detail::awaitable<detail::until_wait<Test>> wait_until(Test test, limit patience = {}) const {
        static_assert(std::is_constructible_v<bool, std::invoke_result_t<Test &>>,
                      "a test takes no arguments, and says whether it holds");
        return {state_.share(), std::move(test), patience};
    }

    /// Wakes the process that has been in wait() longest, and returns false if there is none. It
    /// also has all those in wait_until() tested.
    bool notify_one() { return notify(1) > 0; }
    /// Wakes every process in wait(), in the order in which they came, and returns how many. It
    /// also has all those in wait_until() tested.
    std::size_t notify_all() { return notify(SIZE_MAX); }

    /// Has those in wait_until() tested after every change to these servers, so that no
    /// notification can be forgotten. It wakes nobody in wait(). It outlasts a reset, and ends when
    /// either side is destroyed. Watching twice does nothing more, and the servers of another
    /// simulation are refused.
    void watch(const servers<Time> &watched) { watch_state(watched.state_.get()); }
    /// Does the same for a container or a store.
    template <class State> void watch(const basic_stock<State> &watched) {
        watch_state(watched.state_.get());
    }

    /// Counts the processes that wait, in either way.
    std::size_t waiting() const noexcept { return nextev_queue_list_len(line()); }
    /// Gives the line's statistics. A wait that did not succeed counts as withdrawn.
    queue_stats stats() const {
        return detail::read_stats<queue_stats>(nextev_queue_list_stats, line());
    }
    /// Starts the statistics afresh, as after a warm-up.
    void reset_stats() { state_.reset_stats(); }
    /// Gives the statistics as two lines of text: headings, then values.
    std::string report(const std::string &title) const {
        return detail::read_report(nextev_queue_list_report, line(), title);
    }

private:
    nextev_queue_list *line() const noexcept {
        return state_.get() ? state_.get()->line.list() : nullptr;
    }

    std::size_t notify(std::size_t most) {
        std::size_t count = 0;
        state_.change([&](detail::condition_state &it) { count = it.notify(most); });
        return count;
    }

    void watch_state(detail::waitable *watched) {
        const detail::condition_state *const own = state_.get();
        const bool is_valid = own && own->poster() && watched && watched->poster() == own->poster();
        if (detail::check(is_valid ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT))
            watched->add_watcher(*own->tests);
    }

    detail::waitable_handle<detail::condition_state> state_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev
