// The processes of one simulation, and how they are run, woken and destroyed.
//
// Each process has at most one event: its timer, or its turn to run. Posting calls the trace hook,
// which may do anything. So while there is one, the woken only join a queue, and whatever ends
// waits calls post_woken when it has finished.
#pragma once

#include "../../detail/callbacks.hpp"
#include "../wake.hpp"
#include "links.hpp"

#include <bit>
#include <coroutine>

namespace nextev::detail {

struct NEXTEV_DETAIL_THROWS strand;
struct NEXTEV_DETAIL_THROWS world;
struct woken_tag;

// What the promise of every task has. The frames of a process are a stack.
struct NEXTEV_DETAIL_THROWS frame {
    std::coroutine_handle<> self;
    strand *owner = nullptr;
    frame *caller = nullptr;
    std::exception_ptr exception;
};

// A wait, as its process and whatever it waits on see it.
class NEXTEV_DETAIL_THROWS blocker {
public:
    // For one that has left its line, or never joined it.
    void end(wake why) noexcept;
    // For one that is still in its line.
    void give_up(wake why) noexcept { end(why), leave(); }
    // Likewise, for one whose process is not to be woken.
    void abandon(wake why) noexcept;

    bool is_hold = false;

protected:
    blocker() = default;
    blocker(const blocker &other) noexcept : is_hold(other.is_hold) {}
    ~blocker() = default;
    virtual void leave() noexcept = 0;

    strand *blocked_ = nullptr;
    bool is_over_ = false;
    wake why_ = wake::refused;
};

// A preemption that its victim has not been told of.
struct notice : link<notice> {};

// A wait for a process to end.
struct NEXTEV_DETAIL_THROWS joiner : link<joiner> {
    blocker *wait = nullptr;
};

// Something that processes wait on.
struct NEXTEV_DETAIL_THROWS station : link<station> {
    std::size_t owners = 0;
    world *home = nullptr; // null once it, or the simulation, has been destroyed

    virtual ~station() = default;
    // Nobody waits by then.
    virtual void reset() noexcept = 0;
    virtual void refuse_all() noexcept = 0;
};

// A process. The world owns it while it is alive, has frames or has an event.
struct strand : link<strand>, link<woken_tag> {
    std::size_t owners = 0, interrupts = 0;
    counted<strand> self;
    world *home = nullptr;
    frame *top = nullptr;
    std::coroutine_handle<> next; // set by a task that calls another, or returns to one
    blocker *waiting = nullptr;
    nextev_token token = 0;
    ring<joiner> joiners;
    ring<notice> notices;
    bool is_alive = true, is_running = false, has_event = false, has_returned = false;
};

struct world final : basic_scheduler {
    calendar_state &state;
    nextev_calendar *const calendar = state.library.get();
    const bool has_ticks;
    ring<strand> living;
    std::size_t living_count = 0;
    ring<station> stations;

    world(calendar_state &owner, bool ticks) : state(owner), has_ticks(ticks) {}
    ~world() override { forget_events(); }

    counted<strand> spawn(frame &first) {
        counted<strand> it(spare_ ? spare_.release() : new strand);
        it->self = it, it->home = this, it->top = &first, first.owner = it.get();
        living.push_back(*it.get()), living_count++;
        return wake_up(*it.get()), it;
    }

    void wake_up(strand &it) noexcept {
        if (state.trace || !woken_.empty() || state.is_discarding || give_turn(it) != NEXTEV_OK)
            woken_.push_back(it);
    }

    // Gives each woken process its event. One for which there is no memory stays for the next call.
    void post_woken() noexcept {
        if (!woken_.empty()) post_queued();
    }

    // Posts the timer of the running process. The delay is ticks, or the bits of a double.
    nextev_status set_timer(strand &it, std::int64_t delay) noexcept {
        is_posting_ = true;
        const nextev_status status = post(it, delay);
        return is_posting_ = false, status;
    }

    // The frames of a running process go when it next suspends.
    void destroy(strand &it) noexcept {
        if (std::exchange(it.is_alive, false)) ended_.push_back(it), living_count--;
        if (it.is_running || !it.top) return;
        const open_call alive(state);
        if (it.waiting) it.waiting->abandon(wake::refused);
        it.link<woken_tag>::unlink();
        // From the top, as an exception would, and with no recursion.
        it.is_running = true;
        while (frame *const top = it.top) {
            it.top = top->caller;
            if (top->exception) defer(top->exception), it.has_returned = false;
            top->self.destroy();
        }
        while (!it.joiners.empty())
            it.joiners.front().wait->give_up(it.has_returned ? wake::done : wake::refused);
        if (it.has_event && !state.is_discarding)
            settle(nextev_calendar_cancel(calendar, it.token));
        it.is_running = false;
        if (!it.has_event) let_go(it);
        post_woken();
    }

    // Keeps an exception that cannot be thrown here, unless one is kept already.
    void defer(std::exception_ptr exception) noexcept {
        if (!failure_) failure_ = std::move(exception);
    }

    // Makes a change for the user, and throws what has gone wrong with it.
    template <class F> void change(F make) {
        const open_call alive(state);
        const bool had_failed = has_failed();
        make(), post_woken();
        if (!had_failed && has_failed() && !state.is_discarding) report();
    }

    // Before a run: throws what a destructor could not, and wakes those that there was no memory
    // for.
    void catch_up() {
        if (has_failed()) report();
        change([] {});
    }

    void discard() noexcept override {
        // The newest first, since it may refer to the variables of the one that spawned it.
        while (!living.empty()) destroy(living.back());
        if (!state.held.is_closed) forget_events();
        while (!stations.empty()) unseen_.push_back(stations.front());
        while (!unseen_.empty()) {
            const counted<station> it(&unseen_.front());
            if (state.held.is_closed)
                it->unlink(), it->home = nullptr;
            else
                stations.push_back(*it.get()), it->reset();
        }
        failure_ = nullptr, refusal_ = NEXTEV_OK;
    }

    void lose(const nextev_event &event) noexcept override {
        if (event.cancel == on_cancel_) take_event(*static_cast<strand *>(event.data), false);
    }

private:
    // Tasks return here and never resume one another, since only an optimised build would make that
    // a jump, and the stack would overflow.
    static void run(nextev_calendar *, void *data) noexcept {
        strand &it = *static_cast<strand *>(data);
        world &home = *it.home;
        if (!home.take_event(it, true)) return;
        it.is_running = true;
        if (it.waiting) it.waiting->abandon(it.waiting->is_hold ? wake::done : wake::timed_out);
        it.link<woken_tag>::unlink();
        home.post_woken();
        it.next = it.top->self;
        while (it.next && it.is_alive) std::exchange(it.next, nullptr).resume();
        it.is_running = false;
        if (it.has_returned || !it.is_alive) home.destroy(it);
        home.end_callback();
    }

    static void cancelled(nextev_calendar *, void *data) noexcept {
        strand &it = *static_cast<strand *>(data);
        world &home = *it.home;
        home.take_event(it, false), home.end_callback();
    }

    // Says whether the process is to run.
    bool take_event(strand &it, bool is_due) noexcept {
        it.has_event = false;
        if (it.is_alive && is_due) return true;
        if (it.top)
            destroy(it);
        else if (!it.is_running)
            let_go(it);
        return false;
    }

    NEXTEV_DETAIL_NOINLINE void post_queued() noexcept {
        if (is_posting_) return;
        const open_call alive(state);
        is_posting_ = true;
        while (!woken_.empty() && !state.is_discarding) {
            const counted<strand> it(&woken_.front());
            it->link<woken_tag>::unlink();
            const nextev_status status = give_turn(*it.get());
            if (status == NEXTEV_OK) continue;
            refusal_ = status, woken_.push_back(*it.get());
            break;
        }
        is_posting_ = false;
    }

    nextev_status give_turn(strand &it) noexcept {
        return it.has_event ? bring_forward(it) : post(it, 0);
    }

    nextev_status post(strand &it, std::int64_t delay) noexcept {
        it.has_event = true;
        const nextev_status status = settle(
            has_ticks ? nextev_calendar_post_in(calendar, delay, 0, run, on_cancel_, &it, &it.token)
                      : nextev_calendar_post_in_f64(calendar, std::bit_cast<double>(delay), 0, run,
                                                    on_cancel_, &it, &it.token));
        if (status != NEXTEV_OK) it.has_event = false;
        return status;
    }

    NEXTEV_DETAIL_NOINLINE nextev_status bring_forward(strand &it) noexcept {
        const nextev_status status =
            settle(has_ticks ? nextev_calendar_reschedule(calendar, it.token,
                                                          nextev_calendar_now(calendar))
                             : nextev_calendar_reschedule_f64(calendar, it.token,
                                                              nextev_calendar_now_f64(calendar)));
        // An event that is not pending is about to get one of its callbacks.
        return status == NEXTEV_NOT_FOUND ? NEXTEV_OK : status;
    }

    // STOPPED means that the call worked, and the hook threw.
    nextev_status settle(nextev_status status) noexcept {
        return status == NEXTEV_STOPPED ? defer_hook() : status;
    }
    NEXTEV_DETAIL_COLD nextev_status defer_hook() noexcept {
        return defer(take_failure(calendar)), NEXTEV_OK;
    }

    bool has_failed() const noexcept { return failure_ || refusal_ != NEXTEV_OK; }
    NEXTEV_DETAIL_COLD void report() {
        if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
        fail(std::exchange(refusal_, NEXTEV_OK));
    }
    void end_callback() noexcept {
        if (has_failed()) catching(calendar, [this] { report(); });
    }

    // One that nobody else knows of serves for the next spawn, as customers come and go in turns.
    void let_go(strand &it) noexcept {
        it.link<strand>::unlink(), it.home = nullptr;
        if (it.owners > 1 || spare_) return void(counted<strand>(std::move(it.self)));
        it.self.forget(), it.owners = it.interrupts = 0, it.next = nullptr;
        it.is_alive = true, it.has_returned = false, spare_.reset(&it);
    }
    void forget_events() noexcept {
        ended_.for_each([this](strand &it) {
            it.has_event = false;
            if (!it.is_running) let_go(it);
        });
    }

    std::unique_ptr<strand> spare_;
    ring<strand> ended_;
    ring<strand, woken_tag> woken_;
    ring<station> unseen_; // by a discard that is under way
    bool is_posting_ = false;
    std::exception_ptr failure_;
    nextev_status refusal_ = NEXTEV_OK;
    // One address, though each shared library of the program may have a copy of the function.
    const nextev_callback on_cancel_ = cancelled;
};

inline void blocker::end(wake why) noexcept {
    why_ = why, is_over_ = true;
    if (strand *const it = std::exchange(blocked_, nullptr))
        it->waiting = nullptr, it->home->wake_up(*it);
}

inline void blocker::abandon(wake why) noexcept {
    why_ = why, is_over_ = true, std::exchange(blocked_, nullptr)->waiting = nullptr;
    if (!is_hold) leave();
}

} // namespace nextev::detail
