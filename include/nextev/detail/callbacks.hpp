// What a calendar keeps beside the library's handle, and how exceptions get past the library.
//
// No exception unwinds through it, since the program's unwinder may not be the library's. Each
// callback catches, and hands the exception to nextev_calendar_fail. The caller throws it again.
#pragma once

#include "owner.hpp"

#include <exception>

namespace nextev::detail {

// The calendar itself stands for an exception that there was no memory to keep.
NEXTEV_DETAIL_COLD inline bool send_failure(nextev_calendar *calendar) noexcept {
    std::exception_ptr exception = std::current_exception();
    if (!exception) return false;
    void *const kept = new (std::nothrow) std::exception_ptr(std::move(exception));
    nextev_calendar_fail(calendar, kept ? kept : calendar);
    return true;
}

inline std::exception_ptr take_failure(nextev_calendar *calendar) noexcept {
    void *const kept = nextev_calendar_take_failure(calendar);
    if (!kept) return nullptr;
    if (kept == calendar) return std::make_exception_ptr(std::bad_alloc());
    const std::unique_ptr<std::exception_ptr> owned(static_cast<std::exception_ptr *>(kept));
    return *owned;
}

NEXTEV_DETAIL_BEGIN_THROWS

template <class F> void catching([[maybe_unused]] nextev_calendar *calendar, F body) {
#ifdef NEXTEV_DETAIL_EXCEPTIONS
    try {
        body();
    } catch (...) {
        // What is no C++ exception, such as a thread's cancellation, has to go on unwinding.
        if (!send_failure(calendar)) throw;
    }
#else
    body();
#endif
}

// Runs the user's code where nothing may be thrown, and gives its exception if there is one.
template <class F> std::exception_ptr exception_of(F body) noexcept {
#ifdef NEXTEV_DETAIL_EXCEPTIONS
    try {
        body();
    } catch (...) {
        return std::current_exception();
    }
#else
    body();
#endif
    return nullptr;
}

// Passes on the status of a call that made callbacks, unless one of them threw.
inline nextev_status rethrow(nextev_calendar *calendar, nextev_status status) {
    if (status == NEXTEV_STOPPED)
        if (const std::exception_ptr exception = take_failure(calendar))
            std::rethrow_exception(exception);
    return status;
}

NEXTEV_DETAIL_END_THROWS

// A cancel callback. A value that is in use is left to its user.
inline void drop(nextev_calendar *, void *address) noexcept {
    if (pool::at(address).destroy) pool::release(pool::at(address));
}

// Marks a value as in use, and afterwards releases it if its event has gone.
class loan {
public:
    loan(nextev_calendar *calendar, const nextev_event &event) noexcept
        : calendar_(calendar), token_(event.token), cell_(pool::at(event.data)),
          destroy_(std::exchange(cell_.destroy, nullptr)) {}
    loan(const loan &) = delete;
    ~loan() {
        if (!destroy_) return; // it was in use already
        cell_.destroy = destroy_;
        if (!nextev_calendar_is_pending(calendar_, token_)) pool::release(cell_);
    }
    // Ends it, and leaves the value to a callback that is still to come.
    void hand_on() noexcept {
        if (destroy_) cell_.destroy = std::exchange(destroy_, nullptr);
    }

private:
    nextev_calendar *calendar_;
    nextev_token token_;
    pool::cell &cell_;
    void (*destroy_)(pool::cell &);
};

// What a calendar needs to know of the scheduler of a simulation's processes.
struct basic_scheduler {
    virtual ~basic_scheduler() = default;
    // The calendar has been reset, or is going.
    virtual void discard() noexcept = 0;
    // Neither callback of this event, which has gone, will be called.
    virtual void lose(const nextev_event &) noexcept = 0;
};

struct calendar_state : owned_state<nextev_calendar> {
    plain_pool plain_cells;
    std::shared_ptr<void> trace;
    std::unique_ptr<basic_scheduler> processes;
    std::uint64_t loads = 0;
    nextev_status first_refusal = NEXTEV_OK; // if it was one that the library never saw

    // There is one if the C API was called directly.
    ~calendar_state() { take_failure(library.get()); }

    void discard_values() noexcept {
        if (processes) processes->discard();
        held.clear();
        if (!held.is_closed) {
            plain_cells.clear();
            return;
        }
        // From inside one of its own events, this ends the run.
        nextev_calendar_stop(library.get());
        std::exchange(trace, nullptr);
    }
};

} // namespace nextev::detail
