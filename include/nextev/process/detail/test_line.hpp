// Those who wait until a test holds, and the rounds in which they are tested.
#pragma once

#include "wait.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

class test_wait : public linked_wait {
public:
    std::uint64_t number = 0; // rises along the line

    // Runs the test, and says how the wait ends if it does.
    virtual std::optional<wake> test() noexcept = 0;
    wake outcome_of_timer() noexcept override { return test().value_or(wake::timed_out); }

protected:
    using linked_wait::linked_wait;
    test_wait(const test_wait &) = default;
    ~test_wait() = default;
};

// A notification starts a round. Each of the round's events tests on until a test holds, and runs
// that process. So nothing can come between a test and its process.
class test_line final : public event_holder {
public:
    bool is_closed = false; // its condition, or the simulation, has been destroyed

    using event_holder::event_holder;

    void enter(test_wait &it) noexcept {
        it.number = ++newest_;
        waits_.push_back(it);
    }
    // Must precede its leaving.
    void pass_over(const test_wait &it) noexcept {
        if (next_ == &it) next_ = waits_.after(it);
    }

    void start_round() noexcept {
        next_ = waits_.first();
        last_of_round_ = newest_;
        if (has_next() && !wants_event_now()) poster.post_now(*this);
    }
    test_wait *first() const noexcept { return waits_.first(); }

    void run() noexcept override {
        while (has_next()) {
            test_wait &it = *next_;
            pass_over(it);
            const std::optional<wake> why = it.test();
            // A test must change nothing, but one that does may have ended its own wait.
            if (!why || it.is_over()) continue;
            if (has_next() && !wants_event_now()) poster.post_now(*this);
            const counted<process_state> process(&it.process());
            it.end_for(stage::running, *why);
            process->go_on();
            return;
        }
    }
    void lose_event() noexcept override {}

private:
    bool has_next() const noexcept { return next_ && next_->number <= last_of_round_; }

    ring<test_wait, linked_wait> waits_;
    test_wait *next_ = nullptr;
    std::uint64_t newest_ = 0;
    std::uint64_t last_of_round_ = 0;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
