// What all waits have in common. A wait lives in its process's frame, for one co_await.
#pragma once

#include "process_state.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

class servers_state;

// Where a co_await stands in the user's source.
struct source_place {
    const char *file = nullptr;
    int line = 0;
};

// What a wait is for, as simulation::report_waits tells it.
struct wait_subject {
    const char *text;
    const servers_state *servers = nullptr;
    const process_state *process = nullptr;
    std::optional<double> amount_there = {};
    std::optional<double> amount_first_in_line = {};
};

// Each kind of wait adds `terms`, which it is made from, and two functions that give a status.
// `check(process)` looks for the user's mistakes. `start()` either ends the wait with end_at_once,
// or puts it in a line.
class wait : public link<wait> {
public:
    source_place place;
    // When it got in line. A hold, and a use while it works, are not blocked.
    std::optional<any_time> blocked_since;

    wake await_resume() const noexcept { return why_; }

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
    ~wait() = default;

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
        if (process.is(stage::cancelled)) return true;
        wait &it = kind;
        event_poster &poster = process.poster;
        NEXTEV_DETAIL_ASSERT(!it.process_);
        it.process_ = &process;
        if (!detail::check(kind.check(process))) return false;
        if (!detail::check(poster.clock.check_length(it.patience_))) return false;
        if (const std::optional<wake> untold = process.take_untold()) {
            it.end_at_once(*untold);
            return false;
        }

        nextev_status status = kind.start();
        if (status == NEXTEV_OK && !it.is_over_) {
            if (poster.clock.can_run_out(it.patience_))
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

// A kind of wait, as co_await drives it.
template <class Kind> class awaiter final : public Kind {
public:
    using Kind::Kind;

    bool await_ready(const char *file = __builtin_FILE(), int line = __builtin_LINE()) noexcept {
        this->place = {file, line};
        return false;
    }
    template <class Promise> bool await_suspend(std::coroutine_handle<Promise> caller) {
        return wait::begin(*this, *caller.promise().process);
    }
};

// What `hold`, `acquire` and the others return. It has only the terms of a wait, and each co_await
// makes a wait of its own from them. So processes may share one, and it need not outlive the wait.
template <class Kind> class [[nodiscard, NEXTEV_DETAIL_MUST_USE]] awaitable {
public:
    using needs_await = void;

    explicit awaitable(typename Kind::terms && terms) : terms_(std::move(terms)) {}
    awaiter<Kind> operator co_await() const & { return awaiter<Kind>(terms_); }
    awaiter<Kind> operator co_await() && { return awaiter<Kind>(std::move(terms_)); }
    // For decltype alone.
    decltype(std::declval<Kind &>().await_resume()) await_resume() const;

private:
    typename Kind::terms terms_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
