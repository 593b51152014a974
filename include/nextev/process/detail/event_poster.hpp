// Keeping the calendar's events as the processes want them.
//
// To post, move or cancel an event calls the trace hook, which may do anything. So while there is a
// hook, such changes wait in a queue, and whatever ends waits calls post_queued once its own work
// is whole. A change for which there is no memory waits there too.
#pragma once

#include "../../detail/callbacks.hpp"
#include "any_time.hpp"
#include "links.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

class event_poster;

// Has at most one event in the calendar, and that event is one of its owners.
class event_holder : public link<event_holder> {
public:
    std::size_t owners = 0;
    event_poster &poster; // which lasts for as long as the event does

    explicit event_holder(event_poster &its_poster) noexcept : poster(its_poster) {}
    virtual ~event_holder() = default;
    bool wants_event_now() const noexcept { return wish_ == wish::now; }

protected:
    // Its event is due.
    virtual void run() noexcept = 0;
    // The user has cancelled its event, or the hook threw when it was due.
    virtual void lose_event() noexcept = 0;

private:
    friend class event_poster;
    enum class wish : unsigned char { no_event, now, at_time };

    nextev_token token_ = 0; // 0 while it has no event
    any_time time_;          // of a wish that has had to wait
    wish wish_ = wish::no_event;
    bool is_out_of_date_ = false; // its event, or its want of one, is not what it wishes
};

class event_poster : public basic_scheduler {
    using wish = event_holder::wish;

public:
    calendar_state &state;
    const any_clock clock;

    event_poster(calendar_state &owner, bool has_ticks)
        : state(owner), clock{owner.library.get(), has_ticks} {}

    // Each of these four replaces the holder's event, if it has one.
    void post_now(event_holder &it) noexcept {
        // A delay of 0 has the same bits on both clocks.
        if (!is_simple(it) || post_first(it, wish::now, any_time(0.0)) != NEXTEV_OK)
            ask(it, wish::now);
    }
    nextev_status try_post_in(event_holder &it, any_time delay) noexcept {
        if (is_simple(it)) return post_first(it, wish::at_time, delay);
        if (!clock.reaches(delay)) return NEXTEV_INVALID_TIME;
        ask(it, wish::at_time, clock.after(delay));
        return NEXTEV_OK;
    }
    void post_in(event_holder &it, any_time delay) noexcept {
        if (try_post_in(it, delay) != NEXTEV_OK) ask(it, wish::at_time, clock.after(delay));
    }
    void cancel_event(event_holder &it) noexcept {
        if (it.token_ || it.is_out_of_date_) ask(it, wish::no_event);
    }

    // It may call the hook.
    void post_queued() noexcept {
        if (!queue_.empty()) empty_queue();
    }

    // Keeps an exception that cannot be thrown here, unless one is kept already.
    void defer(std::exception_ptr exception) noexcept {
        if (!exception_) exception_ = std::move(exception);
    }
    // Makes a change for the user, and throws what has gone wrong with it.
    template <class F> void change(F make) {
        const open_call alive(state);
        const bool had_failed = has_failed();
        make();
        post_queued();
        if (!had_failed && has_failed() && !state.is_discarding) throw_failure();
    }
    // Before a run: throws what a destructor could not, and posts what there was no memory for.
    void catch_up() {
        if (has_failed()) throw_failure();
        change([] {});
    }

    void lose(const nextev_event &event) noexcept override {
        if (event.cancel == on_cancel_) take_back(*static_cast<event_holder *>(event.data), false);
    }

protected:
    // `destroy_all` cancels the event of every holder. After a reset, those events have gone
    // already, and with no callback.
    template <class F> void discard_events(F destroy_all) noexcept {
        const bool was_reset = is_reset_;
        is_reset_ = was_reset || !state.held.is_closed;
        while (event_holder *const it = queue_.first()) cancel_event(*it);
        destroy_all();
        is_reset_ = was_reset;
        exception_ = nullptr;
        refusal_ = NEXTEV_OK;
    }

private:
    bool must_queue() const noexcept { return state.trace || !queue_.empty(); }
    bool is_simple(const event_holder &it) const noexcept {
        return !it.token_ && !must_queue() && !state.is_discarding;
    }

    // For a holder that `is_simple`.
    nextev_status post_first(event_holder &it, wish wanted, any_time delay) noexcept {
        NEXTEV_DETAIL_ASSERT(!it.is_out_of_date_);
        const nextev_status status =
            clock.has_ticks ? nextev_calendar_post_in(clock.calendar, delay.ticks(), 0, on_due,
                                                      on_cancel_, &it, &it.token_)
                            : nextev_calendar_post_in_f64(clock.calendar, delay.real(), 0, on_due,
                                                          on_cancel_, &it, &it.token_);
        if (status != NEXTEV_OK) return status;
        it.owners++;
        it.wish_ = wanted;
        return NEXTEV_OK;
    }

    NEXTEV_DETAIL_NOINLINE void ask(event_holder &it, wish wanted, any_time time = {}) noexcept {
        it.wish_ = state.is_discarding ? wish::no_event : wanted;
        it.time_ = time;
        it.is_out_of_date_ = true;
        queue_.remove(it);
        // The hook is not called while the calendar discards, and cancelling needs no memory.
        const bool may_go_ahead = state.is_discarding || !must_queue();
        if (!may_go_ahead || update(it) != NEXTEV_OK) queue_.push_back(it);
    }

    NEXTEV_DETAIL_NOINLINE void empty_queue() noexcept {
        if (is_emptying_queue_) return;
        const open_call alive(state);
        is_emptying_queue_ = true;
        while (!queue_.empty()) {
            const counted<event_holder> it(queue_.first());
            queue_.remove(*it);
            const nextev_status status = update(*it);
            if (status == NEXTEV_OK) continue;
            refusal_ = status;
            queue_.push_back(*it);
            break;
        }
        is_emptying_queue_ = false;
    }

    // Makes the holder's event what it wishes.
    nextev_status update(event_holder &it) noexcept {
        const counted<event_holder> alive(&it);
        // First, since the hook may change the wish again.
        it.is_out_of_date_ = false;
        const nextev_status status = it.wish_ == wish::no_event ? cancel(it)
                                     : it.token_                ? move(it)
                                                                : post(it);
        if (status == NEXTEV_STOPPED) {
            // The call worked, and the hook threw.
            defer(take_failure(clock.calendar));
        } else if (status != NEXTEV_OK) {
            it.is_out_of_date_ = true;
            // An event that is not pending is on its way to take_back, which will ask again.
            if (status != NEXTEV_NOT_FOUND) return status;
        }
        return NEXTEV_OK;
    }

    any_time wished_time(const event_holder &it) const noexcept {
        const any_time now = clock.now();
        return it.wish_ == wish::now || clock.is_before(it.time_, now) ? now : it.time_;
    }
    nextev_status post(event_holder &it) noexcept {
        const any_time time = wished_time(it);
        // First, since the hook may cancel the event.
        it.owners++;
        const nextev_status status =
            clock.has_ticks ? nextev_calendar_post(clock.calendar, time.ticks(), 0, on_due,
                                                   on_cancel_, &it, &it.token_)
                            : nextev_calendar_post_f64(clock.calendar, time.real(), 0, on_due,
                                                       on_cancel_, &it, &it.token_);
        if (status != NEXTEV_OK && status != NEXTEV_STOPPED) it.owners--;
        return status;
    }
    nextev_status move(event_holder &it) noexcept {
        const any_time time = wished_time(it);
        return clock.has_ticks
                   ? nextev_calendar_reschedule(clock.calendar, it.token_, time.ticks())
                   : nextev_calendar_reschedule_f64(clock.calendar, it.token_, time.real());
    }
    nextev_status cancel(event_holder &it) noexcept {
        if (!it.token_) return NEXTEV_OK;
        if (!is_reset_) return nextev_calendar_cancel(clock.calendar, it.token_);
        take_back(it, false);
        return NEXTEV_OK;
    }

    // Deals with an event that has left the calendar.
    void take_back(event_holder &it, bool is_due) noexcept {
        NEXTEV_DETAIL_ASSERT(it.token_ != 0);
        const auto share = counted<event_holder>::adopt(it);
        it.token_ = 0;
        if (it.is_out_of_date_) {
            queue_.remove(it);
            it.is_out_of_date_ = false;
            const bool serves_all_the_same = is_due && it.wish_ == wish::now;
            if (!serves_all_the_same) {
                ask(it, it.wish_, it.time_);
                post_queued();
                return;
            }
        }
        const wish was = std::exchange(it.wish_, wish::no_event);
        NEXTEV_DETAIL_ASSERT(!is_due || was != wish::no_event);
        if (is_due)
            it.run();
        else if (was != wish::no_event)
            it.lose_event();
    }

    template <bool is_due> static void call_back(nextev_calendar *calendar, void *data) noexcept {
        event_holder &it = *static_cast<event_holder *>(data);
        event_poster &poster = it.poster;
        poster.take_back(it, is_due);
        if (poster.has_failed()) catching(calendar, [&poster] { poster.throw_failure(); });
    }

    bool has_failed() const noexcept { return exception_ || refusal_ != NEXTEV_OK; }
    NEXTEV_DETAIL_COLD void throw_failure() {
        if (exception_) std::rethrow_exception(std::exchange(exception_, nullptr));
        fail(std::exchange(refusal_, NEXTEV_OK));
    }

    static constexpr nextev_callback on_due = call_back<true>;
    // One address, though each shared library of the program may have a copy of the function.
    const nextev_callback on_cancel_ = call_back<false>;
    ring<event_holder> queue_;
    bool is_emptying_queue_ = false;
    bool is_reset_ = false;
    std::exception_ptr exception_;
    nextev_status refusal_ = NEXTEV_OK;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
