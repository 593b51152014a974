// The processes of one simulation, and how they are started, run and destroyed.
#pragma once

#include "waitable.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

class scheduler final : public event_poster {
public:
    using event_poster::event_poster;

    // Every poster is a scheduler.
    static scheduler &of(event_poster &poster) noexcept { return static_cast<scheduler &>(poster); }

    std::size_t living_count() const noexcept { return living_count_; }
    // The process whose code is on the stack, if any.
    process_state *running() const noexcept { return running_; }
    // Shows `visit` the wait of each process that is blocked.
    template <class F> void for_each_blocked(F visit) const {
        for (const process_state *it = living_.first(); it; it = living_.after(*it))
            if (it->present_wait() && it->present_wait()->blocked_since) visit(*it->present_wait());
    }

    void add(waitable &it) noexcept { waitables_.push_back(it); }
    void reset_stats() noexcept {
        for (waitable *it = waitables_.first(); it; it = waitables_.after(*it)) {
            it->reset_stats();
            it->tell_watchers();
        }
    }

    counted<process_state> spawn(frame &first) {
        counted<process_state> process(new process_state(*this));
        process->owners++; // until `destroy`
        process->top = &first;
        first.process = process.get();
        living_.push_back_new(*process);
        living_count_++;
        post_now(*process);
        return process;
    }

    void interrupt(process_state &process) noexcept {
        if (!process.cut_short(wake::interrupted)) process.untold_interrupts++;
    }

    void cancel(process_state &process) noexcept {
        NEXTEV_DETAIL_ASSERT(process.is_alive());
        remove_from_living(process);
        if (process.is(stage::running))
            process.become(stage::cancelled);
        else
            destroy(process);
    }

    // For a co_await of something that is used up. If the refusal does not throw, there is no
    // result to go on with.
    NEXTEV_DETAIL_COLD void refuse_to_go_on(process_state &process) {
        fail(NEXTEV_INVALID_ARGUMENT);
        if (process.is_alive()) cancel(process);
    }

    // Tasks return here and never resume one another, since only an optimised build would make that
    // a jump, and the stack would overflow.
    NEXTEV_DETAIL_INLINE void go_on(process_state &process) noexcept {
        NEXTEV_DETAIL_ASSERT(!running_);
        post_queued();
        running_ = &process;
        // A task that the user resumed by hand may have left one.
        process.next = nullptr;
        if (process.is(stage::running)) process.top->self.resume();
        while (seldom(process.is(stage::running) && process.next))
            std::exchange(process.next, nullptr).resume();
        running_ = nullptr;
        if (process.is(stage::running) || process.is(stage::cancelled)) stop_running(process);
        post_queued();
    }

    // For a process that is waiting, and whose event is due.
    NEXTEV_DETAIL_NOINLINE void run_timer(process_state &process) noexcept {
        wait &it = *process.present_wait();
        const wake why = it.outcome_of_timer();
        // A test must change nothing, but one that does may have ended its own wait.
        if (process.present_wait() != &it) return;
        it.end_for(stage::running, why);
        go_on(process);
    }

    void discard() noexcept override {
        discard_events([this] {
            // The newest first, since it may refer to the variables of the one that spawned it.
            while (process_state *const it = living_.last()) cancel(*it);
            // An item's destructor may destroy any of them.
            while (waitable *const it = waitables_.first()) to_discard_.push_back(*it);
            while (!to_discard_.empty()) {
                const counted<waitable> it(to_discard_.first());
                if (state.held.is_closed) {
                    it->close();
                } else {
                    waitables_.push_back(*it);
                    it->reset();
                }
            }
        });
    }

private:
    void remove_from_living(process_state &process) noexcept {
        living_.remove(process);
        living_count_--;
    }

    // For one that has suspended in anything but a wait.
    NEXTEV_DETAIL_NOINLINE void stop_running(process_state &process) noexcept {
        if (process.is(stage::running)) {
            if (!process.top->self.done()) {
                process.become(stage::parked);
                return;
            }
            process.has_returned = true;
            remove_from_living(process);
        }
        destroy(process);
    }

    void destroy(process_state &process) noexcept {
        const open_call alive(state);
        const auto share = counted<process_state>::adopt(process);
        if (wait *const it = process.present_wait()) {
            it->end_for(stage::ended, wake::refused);
        } else {
            process.become(stage::ended);
            cancel_event(process);
        }
        // From the top, as an exception would, and with no recursion.
        while (frame *const top = process.top) {
            process.top = top->caller;
            if (top->exception) {
                defer(top->exception);
                process.has_returned = false;
            }
            top->self.destroy();
        }
        while (wait *const joiner = process.joiners.first())
            joiner->end(process.has_returned ? wake::done : wake::refused);
        post_queued();
    }

    ring<process_state> living_;
    std::size_t living_count_ = 0;
    process_state *running_ = nullptr;
    ring<waitable> waitables_;
    ring<waitable> to_discard_;
};

inline void process_state::go_on() noexcept { scheduler::of(poster).go_on(*this); }

inline void process_state::run() noexcept {
    if (wait_) {
        scheduler::of(poster).run_timer(*this);
        return;
    }
    become(stage::running);
    scheduler::of(poster).go_on(*this);
}

inline void process_state::lose_event() noexcept { scheduler::of(poster).cancel(*this); }

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
