// Keeping the calendar's events as the processes want them.
//
// To post, move or cancel an event calls the trace hook, which may do anything. So while there is a
// hook, such changes wait in a queue, and whatever ends waits calls post_queued once the state is
// consistent again. A change for which there is no memory waits there too.
#pragma once

#include "../../detail/callbacks.hpp"
#include "any_time.hpp"
#include "links.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

class event_poster;

// The event that a holder wants to have.
enum class wanted_event : unsigned char { none, now, later };

// Has at most one event in the calendar, and that event is one of its owners.
class event_holder : public link<event_holder> {
public:
    std::size_t owners = 0;
    event_poster &poster; // which lasts for as long as the event does

    explicit event_holder(event_poster &its_poster) noexcept : poster(its_poster) {}
    virtual ~event_holder() = default;
    bool wants_event_now() const noexcept { return wanted_ == wanted_event::now; }

    // Its event is due.
    virtual void run() noexcept = 0;
    // The user has cancelled its event, or the hook threw when it was due.
    virtual void lose_event() noexcept = 0;

private:
    friend class event_poster;

    nextev_token token_ = 0; // 0 while it has no event
    any_time wanted_time_;   // for a later event whose posting is queued
    wanted_event wanted_ = wanted_event::none;
    bool is_out_of_date_ = false; // what it has in the calendar is not what it wants
};

// Where a function here takes the holder's own type, that spares its event a virtual call.
class event_poster : public basic_scheduler {
public:
    calendar_state &state;
    const any_clock clock;

    event_poster(calendar_state &owner, bool has_ticks)
        : state(owner), clock{owner.library.get(), has_ticks} {}

    // Each of these four replaces the holder's event, if it has one.
    template <class Holder> NEXTEV_DETAIL_INLINE void post_now(Holder &it) noexcept {
        if (can_post_directly(it)) {
            const nextev_status status = clock.has_ticks
                                             ? post_directly(it, wanted_event::now, std::int64_t(0))
                                             : post_directly(it, wanted_event::now, 0.0);
            if (!seldom(status != NEXTEV_OK)) return;
        }
        change_event(it, wanted_event::now);
    }
    template <class Holder, class Time>
    NEXTEV_DETAIL_INLINE nextev_status try_post_in(Holder &it, Time delay) noexcept {
        if (can_post_directly(it)) return post_directly(it, wanted_event::later, delay);
        return try_change_event(it, any_time(delay));
    }
    template <class Holder, class Time> void post_in(Holder &it, Time delay) noexcept {
        if (seldom(try_post_in(it, delay) != NEXTEV_OK))
            change_event(it, wanted_event::later, clock.after(any_time(delay)));
    }
    void cancel_event(event_holder &it) noexcept {
        if (seldom(it.token_ || it.is_out_of_date_)) change_event(it, wanted_event::none);
    }

    // It may call the hook.
    void post_queued() noexcept {
        if (has_queued()) empty_queue();
    }
    bool has_queued() const noexcept { return seldom(!queue_.empty()); }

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
    NEXTEV_DETAIL_NOINLINE void post_queued_or_throw() {
        change([] {});
    }
    // Before a run: throws what a destructor could not, and posts what there was no memory for.
    void catch_up() {
        if (has_failed()) throw_failure();
        post_queued_or_throw();
    }

    void lose(const nextev_event &event) noexcept override {
        if (event.cancel == on_cancel_) note_lost(*static_cast<event_holder *>(event.data));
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
    // The usual case: a holder gets an event where it had none, and nothing else can happen.

    bool must_queue() const noexcept { return seldom(bool(state.trace)) || has_queued(); }
    bool can_post_directly(const event_holder &it) const noexcept {
        return !seldom(it.token_ != 0) && !must_queue() && !seldom(state.is_discarding);
    }
    template <class Holder, class Time>
    NEXTEV_DETAIL_INLINE nextev_status post_directly(Holder &holder, wanted_event wanted,
                                                     Time delay) noexcept {
        event_holder &it = holder;
        NEXTEV_DETAIL_ASSERT(!it.is_out_of_date_);
        const nextev_status status = NEXTEV_DETAIL_TWIN(calendar_post_in)(
            clock.calendar, delay, 0, on_due<Holder>, on_cancel_, &it, &it.token_);
        if (seldom(status != NEXTEV_OK)) return status;
        it.owners++;
        it.wanted_ = wanted;
        return NEXTEV_OK;
    }

    // Any other change, which is made at once if it can be, and is queued otherwise.

    NEXTEV_DETAIL_NOINLINE void change_event(event_holder &it, wanted_event wanted,
                                             any_time time = {}) noexcept {
        it.wanted_ = state.is_discarding ? wanted_event::none : wanted;
        it.wanted_time_ = time;
        it.is_out_of_date_ = true;
        queue_.remove(it);
        // The hook is not called while the calendar discards, and cancelling needs no memory.
        const bool may_go_ahead = state.is_discarding || !must_queue();
        if (!may_go_ahead || update(it) != NEXTEV_OK) queue_.push_back(it);
    }
    NEXTEV_DETAIL_NOINLINE nextev_status try_change_event(event_holder &it,
                                                          any_time delay) noexcept {
        if (!clock.reaches(delay)) return NEXTEV_INVALID_TIME;
        change_event(it, wanted_event::later, clock.after(delay));
        return NEXTEV_OK;
    }

    NEXTEV_DETAIL_NOINLINE void empty_queue() noexcept {
        if (is_emptying_queue_) return;
        const open_call alive(state);
        is_emptying_queue_ = true;
        while (has_queued()) {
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

    // Gives the holder the event that it wants.
    nextev_status update(event_holder &it) noexcept {
        const counted<event_holder> alive(&it);
        // First, since the hook may change what it wants again.
        it.is_out_of_date_ = false;
        const nextev_status status = it.wanted_ == wanted_event::none ? cancel(it)
                                     : it.token_                      ? move(it)
                                                                      : post(it);
        if (status == NEXTEV_STOPPED) {
            // The call worked, and the hook threw.
            defer(take_failure(clock.calendar));
        } else if (status != NEXTEV_OK) {
            it.is_out_of_date_ = true;
            // An event that is not pending is on its way to a callback, which will try again.
            if (status != NEXTEV_NOT_FOUND) return status;
        }
        return NEXTEV_OK;
    }

    any_time time_for(const event_holder &it) const noexcept {
        const any_time now = clock.now();
        return it.wants_event_now() || clock.is_before(it.wanted_time_, now) ? now
                                                                             : it.wanted_time_;
    }
    nextev_status post(event_holder &it) noexcept {
        const any_time time = time_for(it);
        const nextev_callback run = on_due<event_holder>;
        // First, since the hook may cancel the event.
        it.owners++;
        const nextev_status status =
            clock.has_ticks ? nextev_calendar_post(clock.calendar, time.ticks(), 0, run, on_cancel_,
                                                   &it, &it.token_)
                            : nextev_calendar_post_f64(clock.calendar, time.real(), 0, run,
                                                       on_cancel_, &it, &it.token_);
        if (status != NEXTEV_OK && status != NEXTEV_STOPPED) it.owners--;
        return status;
    }
    nextev_status move(event_holder &it) noexcept {
        const any_time time = time_for(it);
        return clock.has_ticks
                   ? nextev_calendar_reschedule(clock.calendar, it.token_, time.ticks())
                   : nextev_calendar_reschedule_f64(clock.calendar, it.token_, time.real());
    }
    nextev_status cancel(event_holder &it) noexcept {
        if (!it.token_) return NEXTEV_OK;
        if (!is_reset_) return nextev_calendar_cancel(clock.calendar, it.token_);
        note_lost(it);
        return NEXTEV_OK;
    }

    // An event leaves the calendar, because it is due or because it was cancelled.

    template <class Holder> static void on_due(nextev_calendar *calendar, void *data) noexcept {
        event_holder &it = *static_cast<event_holder *>(data);
        event_poster &poster = it.poster;
        {
            const counted<event_holder> share = take_share_of_event(it);
            if (!seldom(it.is_out_of_date_) || poster.settle_for_old_event(it)) {
                NEXTEV_DETAIL_ASSERT(it.wanted_ != wanted_event::none);
                it.wanted_ = wanted_event::none;
                static_cast<Holder &>(it).run();
            }
        }
        if (seldom(poster.has_failed())) poster.fail_callback(calendar);
    }
    static void on_cancel(nextev_calendar *calendar, void *data) noexcept {
        event_holder &it = *static_cast<event_holder *>(data);
        event_poster &poster = it.poster;
        poster.note_lost(it);
        if (poster.has_failed()) poster.fail_callback(calendar);
    }
    void note_lost(event_holder &it) noexcept {
        const counted<event_holder> share = take_share_of_event(it);
        if (it.is_out_of_date_)
            replace_event(it);
        else if (std::exchange(it.wanted_, wanted_event::none) != wanted_event::none)
            it.lose_event();
    }
    static counted<event_holder> take_share_of_event(event_holder &it) noexcept {
        NEXTEV_DETAIL_ASSERT(it.token_ != 0);
        it.token_ = 0;
        return counted<event_holder>::adopt(it);
    }
    // For a holder whose old event has come due before its queued change. That will do only if it
    // wants one now, and otherwise it gets another.
    NEXTEV_DETAIL_NOINLINE bool settle_for_old_event(event_holder &it) noexcept {
        if (!it.wants_event_now()) {
            replace_event(it);
            return false;
        }
        queue_.remove(it);
        it.is_out_of_date_ = false;
        return true;
    }
    // For a holder that has lost an event which it no longer wanted.
    void replace_event(event_holder &it) noexcept {
        change_event(it, it.wanted_, it.wanted_time_);
        post_queued();
    }

    bool has_failed() const noexcept { return exception_ || refusal_ != NEXTEV_OK; }
    NEXTEV_DETAIL_COLD void throw_failure() {
        if (exception_) std::rethrow_exception(std::exchange(exception_, nullptr));
        fail(std::exchange(refusal_, NEXTEV_OK));
    }
    NEXTEV_DETAIL_COLD void fail_callback(nextev_calendar *calendar) noexcept {
        catching(calendar, [this] { throw_failure(); });
    }

    // One address, though each shared library of the program may have a copy of the function.
    const nextev_callback on_cancel_ = on_cancel;
    ring<event_holder> queue_;
    bool is_emptying_queue_ = false;
    bool is_reset_ = false;
    std::exception_ptr exception_;
    nextev_status refusal_ = NEXTEV_OK;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
