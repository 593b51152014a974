// What all waits but a hold have in common. A wait lives in its process's frame.
#pragma once

#include "process_state.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

class servers_state;

// What a wait is for, as simulation::report_waits tells it.
struct wait_subject {
    const char *text;
    const servers_state *servers = nullptr;
    const process_state *process = nullptr;
    std::optional<double> amount_there = {};
    std::optional<double> amount_first_in_line = {};
};

// Each kind of wait adds two functions that give a status. `check(process)` looks for the user's
// mistakes. `start()` either ends the wait with end_at_once, or puts it in a line.
//
// A copy is a new wait on the same terms, which has not started.
class wait {
public:
    // When it got in line. A use is not blocked while it works.
    std::optional<any_time> blocked_since;

    // From here on it may be awaited again.
    wake await_resume() noexcept {
        process_ = nullptr;
        return why_;
    }

    bool is_over() const noexcept { return is_over_; }
    wake why() const noexcept { return why_; }
    process_state &process() const noexcept { return *process_; }
    virtual wait_subject subject() const noexcept = 0;

    // Its process runs later, in an event of its own.
    void end(wake why) noexcept {
        if (is_over_) return;
        wake_process(why);
        leave();
    }
    // The caller sees to its process, which is about to run or to be destroyed.
    void end_for(stage next, wake why) noexcept {
        note_end(why, next);
        process_->poster.cancel_event(*process_);
        leave();
    }
    // Says how it ends, now that its timer has run out.
    virtual wake outcome_of_timer() noexcept { return wake::timed_out; }

protected:
    explicit wait(any_time patience) noexcept : patience_(patience) {}
    wait(const wait &other) noexcept : wait(other.patience_) {}
    ~wait() = default;

    bool has_started() const noexcept { return process_; }

    // Gives up whatever `start` took, such as a place in line. why() says how it has ended.
    virtual void leave() noexcept = 0;

    void end_at_once(wake why) noexcept {
        why_ = why;
        is_over_ = true;
    }
    // Does as `end`, for a wait that has nothing to give up.
    NEXTEV_DETAIL_INLINE void wake_process(wake why) noexcept {
        note_end(why, stage::ready);
        process_->poster.post_now(*process_);
    }
    bool is_suspended() const noexcept { return process_->present_wait() == this; }
    void note_blocked() noexcept { blocked_since = process_->poster.clock.now(); }

    // For await_suspend, whose answer it gives.
    template <class Kind>
    NEXTEV_DETAIL_INLINE static bool begin(Kind &kind, process_state &process) {
        wait &it = kind;
        NEXTEV_DETAIL_ASSERT(!it.process_);
        it.process_ = &process;
        it.blocked_since = {};
        it.why_ = wake::refused;
        it.is_over_ = false;
        if (!detail::check(kind.check(process))) return false;
        const bool has_patience = seldom(!it.patience_.is_endless());
        if ((has_patience || process.has_untold()) && it.end_before_start()) return false;

        nextev_status status = kind.start();
        if (status == NEXTEV_OK && !it.is_over_) {
            if (has_patience) status = it.start_timer();
            if (!seldom(status != NEXTEV_OK || !process.is_alive())) {
                process.start_waiting(it);
                return true;
            }
            it.end_at_once(wake::refused);
            it.leave();
        }
        process.poster.post_queued();
        if (seldom(process.is(stage::cancelled))) return true;
        detail::check(status);
        return false;
    }

    any_time patience_;

private:
    // Refuses a bad patience, or ends the wait with an untold interrupt or preemption. Says whether
    // it has done either.
    NEXTEV_DETAIL_NOINLINE bool end_before_start() {
        if (!detail::check(process_->poster.clock.check_length(patience_))) return true;
        if (!process_->has_untold()) return false;
        end_at_once(process_->take_untold());
        return true;
    }
    NEXTEV_DETAIL_NOINLINE nextev_status start_timer() noexcept {
        event_poster &poster = process_->poster;
        if (!blocked_since || !poster.clock.can_run_out(patience_)) return NEXTEV_OK;
        return poster.clock.has_ticks ? poster.try_post_in(*process_, patience_.ticks())
                                      : poster.try_post_in(*process_, patience_.real());
    }
    void note_end(wake why, stage next) noexcept {
        NEXTEV_DETAIL_ASSERT(!is_over_ && is_suspended());
        end_at_once(why);
        process_->stop_waiting(next);
    }

    process_state *process_ = nullptr;
    wake why_ = wake::refused;
    bool is_over_ = false;
};

// A wait that is in a ring while it waits.
class linked_wait : public wait, public link<linked_wait> {
protected:
    using wait::wait;
    linked_wait(const linked_wait &other) noexcept : wait(other), link() {}
    ~linked_wait() = default;
};

inline bool process_state::cut_short(wake why) noexcept {
    if (wait_) {
        wait_->end(why);
        return true;
    }
    if (!is(stage::in_hold)) return false;
    hold_outcome = why;
    become(stage::ready);
    poster.post_now(*this);
    return true;
}

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
