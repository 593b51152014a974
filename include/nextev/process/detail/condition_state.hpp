// A condition, and the two ways to wait on it: for a notification, and until a test holds.
#pragma once

#include "waitable.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

struct condition_state final : waitable {
    // It has the statistics of both kinds of wait, and the order of the plain ones.
    wait_line<linked_wait> line;
    const counted<test_line> tests;

    explicit condition_state(event_poster &its_poster)
        : waitable(its_poster), line(its_poster.clock), tests(new test_line(its_poster)) {}

    bool is_usable() const noexcept { return line.list(); }

    // Wakes this many plain waits at most, and counts them.
    std::size_t notify(std::size_t most) noexcept {
        std::size_t count = 0;
        for (; count < most && line.first(); count++) line.first()->end(wake::done);
        tests->start_round();
        return count;
    }

    void reset_stats() noexcept override { nextev_queue_list_reset_stats(line.list()); }
    void reset() noexcept override {
        // In the order in which they came, whatever their kind.
        void *first;
        while (nextev_queue_list_first(line.list(), &first) == NEXTEV_OK)
            static_cast<linked_wait *>(first)->end(wake::refused);
        line.reset();
        if (poster()) poster()->cancel_event(*tests);
    }
    void close() noexcept override {
        tests->is_closed = true;
        poster()->cancel_event(*tests);
        waitable::close();
    }
};

class notification_wait : public wait_on<condition_state> {
public:
    notification_wait(const counted<condition_state> &condition, any_time limit) noexcept
        : wait_on(condition, limit) {}

    nextev_status start() noexcept {
        if (refuse_if_closed()) return NEXTEV_OK;
        note_blocked();
        return state_->line.enter(*this);
    }
    wait_subject subject() const noexcept override { return {"for a notification"}; }

protected:
    notification_wait(const notification_wait &) = default;
    ~notification_wait() = default;

private:
    void leave() noexcept override { state_->line.leave(*this); }
};

template <class Test> class until_wait : public wait_on<condition_state, test_wait> {
public:
    until_wait(const counted<condition_state> &condition, Test &&given, any_time limit)
        : wait_on(condition, limit), test_(std::move(given)) {}
    until_wait(const until_wait &other) : wait_on(other), test_(other.test_) {}
    until_wait(until_wait &&other) : wait_on(other), test_(std::move(other.test_)) {}

    nextev_status start() {
        if (refuse_if_closed()) return NEXTEV_OK;
        if (test_()) {
            state_->line.record_zero_wait();
            end_at_once(wake::done);
            return NEXTEV_OK;
        }
        note_blocked();
        const nextev_status status = state_->line.enter(*this);
        if (status == NEXTEV_OK) state_->tests->enter(*this);
        return status;
    }
    wake await_resume() {
        const wake outcome = wait::await_resume();
        if (exception_) std::rethrow_exception(std::exchange(exception_, nullptr));
        return outcome;
    }
    wait_subject subject() const noexcept override { return {"until a test holds"}; }

protected:
    ~until_wait() = default;

private:
    std::optional<wake> test() noexcept override {
        bool holds = false;
        exception_ = exception_of([&] { holds = bool(test_()); });
        if (exception_) return wake::refused;
        return holds ? std::optional(wake::done) : std::nullopt;
    }
    void leave() noexcept override {
        state_->tests->pass_over(*this);
        state_->line.leave(*this);
    }

    Test test_;
    std::exception_ptr exception_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
