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
class wait : public link<wait> {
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
        note_end(why, stage::ready);
        process_->poster.post_now(*process_);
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
    bool is_suspended() const noexcept { return process_->present_wait() == this; }
    void note_blocked() noexcept { blocked_since = process_->poster.clock.now(); }

    // For await_suspend, whose answer it gives.
    template <class Kind> static bool begin(Kind &kind, process_state &process) {
        wait &it = kind;
        event_poster &poster = process.poster;
        NEXTEV_DETAIL_ASSERT(!it.process_);
        it.process_ = &process;
        it.blocked_since.reset();
        it.why_ = wake::refused;
        it.is_over_ = false;
        if (!detail::check(kind.check(process))) return false;
        if (!detail::check(poster.clock.check_length(it.patience_))) return false;
        if (process.has_untold()) {
            it.end_at_once(process.take_untold());
            return false;
        }

        nextev_status status = kind.start();
        if (status == NEXTEV_OK && !it.is_over_) {
            if (poster.clock.can_run_out(it.patience_) && it.blocked_since)
                status = poster.try_post_in(process, it.patience_);
            if (status == NEXTEV_OK && process.is_alive()) {
                process.become(stage::waiting, &it);
                return true;
            }
            it.end_at_once(wake::refused);
            it.leave();
        }
        poster.post_queued();
        if (process.is(stage::cancelled)) return true;
        detail::check(status);
        return false;
    }

    any_time patience_;

private:
    void note_end(wake why, stage next) noexcept {
        NEXTEV_DETAIL_ASSERT(!is_over_ && is_suspended());
        end_at_once(why);
        process_->become(next);
    }

    process_state *process_ = nullptr;
    wake why_ = wake::refused;
    bool is_over_ = false;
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
