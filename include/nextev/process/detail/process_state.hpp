// A process, and the stages of its life.
#pragma once

#include "../wake.hpp"
#include "event_poster.hpp"
#include "frame_pool.hpp"

#include <coroutine>

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

class process_state;
class linked_wait;
class wait;
struct request;
struct untold_tag;

// What the promise of every task has. The frames of a process are a stack.
struct frame {
    std::coroutine_handle<> self;
    process_state *process = nullptr;
    frame *caller = nullptr;
    std::exception_ptr exception;
};

// Where a co_await stands in the user's source.
struct source_place {
    const char *file;
    int line;
};

enum class stage : unsigned char {
    ready,     // It was spawned or woken, and its event is at the present time.
    running,   // Its code is on the stack, and it has no event.
    in_hold,   // It is suspended in a hold, and its event is the hold's end.
    waiting,   // It is suspended in any other wait. Its event, if it has one, is that wait's timer.
    parked,    // It is suspended in an awaitable of the user's own, and has no event.
    cancelled, // It was cancelled while it ran, and runs on to its next co_await.
    ended,     // Its frames have been destroyed, or are being so.
};

// The changes of stage that there are.
constexpr bool may_become(stage from, stage to) noexcept {
    constexpr std::pair<stage, stage> changes[] = {
        {stage::ready, stage::running},     // Its event runs.
        {stage::ready, stage::ended},       // It is cancelled.
        {stage::running, stage::in_hold},   // It awaits a hold.
        {stage::running, stage::waiting},   // It awaits a wait that cannot end at once.
        {stage::running, stage::parked},    // It awaits something that is not nextev's.
        {stage::running, stage::cancelled}, // It is cancelled.
        {stage::running, stage::ended},     // It returns or throws.
        {stage::in_hold, stage::ready},     // It is interrupted or preempted.
        {stage::in_hold, stage::running},   // Its event runs.
        {stage::in_hold, stage::ended},     // It is cancelled.
        {stage::waiting, stage::ready},     // Somebody ends its wait.
        {stage::waiting, stage::running},   // Its timer runs out, or its test holds.
        {stage::waiting, stage::ended},     // It is cancelled.
        {stage::parked, stage::in_hold},    // The user has resumed it, and it awaits a hold,
        {stage::parked, stage::waiting},    // or another wait.
        {stage::parked, stage::ended},      // It is cancelled.
        {stage::cancelled, stage::ended},   // It reaches a co_await, or its end.
    };
    for (const auto &change : changes)
        if (change.first == from && change.second == to) return true;
    return false;
}

// Its owners are its event, its handles, its requests, and until it has ended its scheduler.
class process_state final : public event_holder, public link<process_state> {
public:
    using event_holder::event_holder;
    static void *operator new(std::size_t size) { return frame_pool::allocate(size); }
    static void operator delete(void *memory, std::size_t size) noexcept {
        frame_pool::release(memory, size);
    }

    // What every event needs comes first, so as to be in few cache lines.
    frame *top = nullptr;
    std::coroutine_handle<> next; // set by a task that calls another, or returns to one
    source_place place = {};      // of its latest wait

private:
    wait *wait_ = nullptr;
    stage stage_ = stage::ready;

public:
    bool has_returned = false;
    wake hold_outcome = wake::done;

    // Interrupts and preemptions that came while it was not waiting. Each will end one wait.
    std::size_t untold_interrupts = 0;
    ring<request, untold_tag> untold_preemptions;

    ring<request> requests;
    ring<linked_wait> joiners;

    bool is(stage it) const noexcept { return stage_ == it; }
    bool is_alive() const noexcept { return !is(stage::cancelled) && !is(stage::ended); }
    // Null unless it is waiting.
    wait *present_wait() const noexcept { return wait_; }

    void become(stage it) noexcept {
        NEXTEV_DETAIL_ASSERT(may_become(stage_, it));
        NEXTEV_DETAIL_ASSERT((it == stage::waiting) == (wait_ != nullptr));
        stage_ = it;
    }
    void start_waiting(wait &in) noexcept {
        wait_ = &in;
        become(stage::waiting);
    }
    void stop_waiting(stage it) noexcept {
        wait_ = nullptr;
        become(it);
    }

    bool has_untold() const noexcept {
        return seldom(untold_interrupts > 0) || seldom(!untold_preemptions.empty());
    }
    // Uses up a preemption that it has not been told of, or else an interrupt.
    wake take_untold() noexcept {
        NEXTEV_DETAIL_ASSERT(has_untold());
        if (untold_preemptions.empty()) {
            untold_interrupts--;
            return wake::interrupted;
        }
        untold_preemptions.remove_first();
        return wake::preempted;
    }

    // Ends its present hold or other wait, and says whether it had one. It is in wait.hpp.
    inline bool cut_short(wake why) noexcept;
    // Runs its code until that suspends. This and the next two are in scheduler.hpp.
    inline void go_on() noexcept;
    NEXTEV_DETAIL_INLINE inline void run() noexcept override;
    inline void lose_event() noexcept override;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
