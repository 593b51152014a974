// Threads that run numbered jobs, and hand back what came of them in the order of their numbers.
#pragma once

#include "../replication.hpp"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

class workers {
public:
    // It is given a number from 0 on.
    using job = std::function<figures(std::uint64_t)>;

    // With fewer than two threads, or if the system gives none, `next` runs each job itself.
    // Waking the caller takes a core from a worker. So unless it `is_eager` for each outcome, it is
    // woken only once the ring of outcomes is half full, or the last job has started.
    workers(job work, std::uint64_t count, std::size_t threads, bool is_eager)
        : work_(std::move(work)), is_eager_(is_eager), end_(count) {
        if (threads < 2) return;
        outcomes_.resize(ahead_for_each * threads);
        threads_.reserve(threads);
        exception_of([this, threads] {
            while (threads_.size() < threads) threads_.emplace_back([this] { work_on(); });
        });
    }
    workers(const workers &) = delete;
    // Waits for the jobs that have started.
    ~workers() {
        {
            const std::lock_guard<std::mutex> lock(mutex_);
            end_ = 0;
        }
        may_start_.notify_all();
        for (std::thread &it : threads_) it.join();
    }

    // Gives the figures of the next job, or throws its exception. There must be a next one.
    figures next() {
        if (threads_.empty()) return work_(handed_back_++);
        std::unique_lock<std::mutex> lock(mutex_);
        next_is_done_.wait(lock, [this] { return outcome_of(handed_back_).is_done; });
        job_outcome it = std::exchange(outcome_of(handed_back_), {});
        handed_back_++;
        lock.unlock();
        may_start_.notify_one();
        if (it.exception) std::rethrow_exception(it.exception);
        return std::move(it.recorded);
    }

private:
    // Workers run only so far ahead of a slow job, or of a slow caller.
    static constexpr std::size_t ahead_for_each = 256;

    struct job_outcome {
        bool is_done = false;
        figures recorded;
        std::exception_ptr exception;
    };

    void work_on() noexcept {
        std::unique_lock<std::mutex> lock(mutex_);
        for (;;) {
            may_start_.wait(lock, [this] { return started_ >= end_ || has_room(); });
            if (started_ >= end_) return;
            const std::uint64_t number = started_++;
            lock.unlock();
            job_outcome it;
            it.exception = exception_of([&] { it.recorded = work_(number); });
            it.is_done = true;
            lock.lock();
            // Nobody will ask for those after a failure.
            if (it.exception) end_ = (std::min)(end_, started_);
            outcome_of(number) = std::move(it);
            if (should_wake_caller()) next_is_done_.notify_one();
        }
    }
    bool should_wake_caller() noexcept {
        const bool is_half_full = started_ - handed_back_ >= outcomes_.size() / 2;
        return outcome_of(handed_back_).is_done && (is_eager_ || is_half_full || started_ >= end_);
    }
    bool has_room() const noexcept { return started_ - handed_back_ < outcomes_.size(); }
    job_outcome &outcome_of(std::uint64_t number) noexcept {
        return outcomes_[std::size_t(number % outcomes_.size())];
    }

    const job work_;
    const bool is_eager_;
    std::vector<std::thread> threads_;

    // The mutex guards all that follows it.
    std::mutex mutex_;
    std::condition_variable may_start_;
    std::condition_variable next_is_done_;
    std::uint64_t handed_back_ = 0;
    std::uint64_t started_ = 0;
    std::uint64_t end_; // no job from this one on will start
    // A ring, so that a worker needs no memory to leave an outcome there.
    std::vector<job_outcome> outcomes_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
