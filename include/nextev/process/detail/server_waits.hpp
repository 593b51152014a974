// The two ways to wait for servers: acquire and use.
#pragma once

#include "../guard.hpp"
#include "../use_result.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

class server_wait : public wait_on<servers_state, request_wait> {
public:
    nextev_status check(const process_state &asker) const noexcept {
        const bool is_valid = units_ > 0 && !std::isnan(priority_);
        return is_valid ? wait_on::check(asker) : NEXTEV_INVALID_ARGUMENT;
    }
    wait_subject subject() const noexcept override {
        return {.text = "for servers", .servers = state_.get()};
    }

protected:
    // `Options` is one of the two that the servers take.
    template <class Options>
    server_wait(const counted<servers_state> &servers, const Options &options) noexcept
        : wait_on(servers, options.patience), priority_(number<double>(options.priority).value),
          units_(options.units.value), preempts_(options.preempt) {}
    server_wait(const server_wait &other) noexcept
        : wait_on(other), priority_(other.priority_), units_(other.units_),
          preempts_(other.preempts_) {}
    ~server_wait() = default;

    // Has the request granted, put in line or refused. A full line is no error.
    nextev_status submit() {
        request_ = &state_->new_request(*this, units_);
        const nextev_status status = state_->submit(*request_, priority_, preempts_);
        if (status != NEXTEV_OK) {
            drop_request();
            end_at_once(wake::refused);
        } else if (request_ && request_->stage == request_stage::in_line) {
            note_blocked();
        }
        return status == NEXTEV_FULL ? NEXTEV_OK : status;
    }
    void drop_request() noexcept { state_->drop(*std::exchange(request_, nullptr)); }

    request *request_ = nullptr;

private:
    double priority_;
    std::size_t units_;
    bool preempts_;
};

class acquire_wait : public server_wait {
public:
    template <class Options>
    acquire_wait(const counted<servers_state> &servers, const Options &options) noexcept
        : server_wait(servers, options) {}
    acquire_wait(const acquire_wait &other) noexcept : server_wait(other) {}

    nextev_status start() { return refuse_if_closed() ? NEXTEV_OK : submit(); }
#ifdef NEXTEV_STRICT
    [[nodiscard("the guard releases its servers at once: keep it in a variable")]]
#endif
    guard
    await_resume() noexcept {
        const wake why = wait::await_resume();
        return request_ ? guard(state_, *std::exchange(request_, nullptr)) : guard(why);
    }

protected:
    // A process that is destroyed before it runs again gives back what it was granted.
    ~acquire_wait() {
        if (seldom(request_)) state_->release(*request_);
    }

private:
    void grant() noexcept override {
        request_->awaited_by = nullptr;
        if (is_suspended())
            wake_process(wake::done);
        else
            end_at_once(wake::done);
    }
    void leave() noexcept override { drop_request(); }
};

// It is in line or at work by turns, and its process's one event is the patience or the work's end.
template <class Time> class use_wait : public server_wait {
public:
    template <class Options>
    use_wait(const counted<servers_state> &servers, const Options &options, Time length) noexcept
        : server_wait(servers, options), length_(length) {}
    use_wait(const use_wait &other) noexcept : server_wait(other), length_(other.length_) {}

    nextev_status check(const process_state &user) const noexcept {
        nextev_status status = server_wait::check(user);
        if (status == NEXTEV_OK) status = user.poster.clock.check_length(any_time(length_));
        if (status != NEXTEV_OK) return status;
        return user.poster.clock.reaches(any_time(length_)) ? NEXTEV_OK : NEXTEV_INVALID_TIME;
    }
    nextev_status start() {
        if (refuse_if_closed()) return NEXTEV_OK;
        const nextev_status status = submit();
        // It may have evicted other servers of its own process.
        if (process().has_untold()) {
            process().poster.cancel_event(process());
            end_at_once(process().take_untold());
            leave();
        }
        return status;
    }
    use_result<Time> await_resume() noexcept {
        const Time waited = std::exchange(waited_, 0);
        const Time left = std::exchange(left_, length_);
        return use_results::make(wait::await_resume(), waited, left);
    }
    wake outcome_of_timer() noexcept override {
        if (blocked_since) return wake::timed_out;
        return outlasts_clock() ? wake::refused : wake::done;
    }

protected:
    ~use_wait() = default;

private:
    Time now() const noexcept { return process().poster.clock.template now_as<Time>(); }

    bool outlasts_clock() const noexcept {
        if constexpr (std::is_same_v<Time, double>)
            return working_since_ + left_ > DBL_MAX;
        else
            return working_since_ > INT64_MAX - left_;
    }

    void grant() noexcept override {
        working_since_ = now();
        if (blocked_since) waited_ += working_since_ - blocked_since->template as<Time>();
        blocked_since.reset();
        process().poster.post_in(process(), left_);
    }
    bool pause() noexcept override {
        count_work();
        if (left_ <= 0) return false;
        note_blocked();
        process().poster.cancel_event(process());
        return true;
    }
    void leave() noexcept override {
        if (why() == wake::done)
            left_ = 0;
        else if (blocked_since)
            waited_ += now() - blocked_since->template as<Time>();
        else
            count_work();
        drop_request();
    }

    void count_work() noexcept {
        const Time time = now();
        if constexpr (std::is_same_v<Time, double>) {
            const bool is_due = time >= working_since_ + left_;
            left_ -= time - working_since_;
            // So little is only rounding.
            if (is_due || left_ < 1e-9 * length_) left_ = 0;
        } else {
            // It may have overrun, if there was no memory for its event.
            left_ -= (std::min)(left_, time - working_since_);
        }
    }

    const Time length_;
    Time left_ = length_;
    Time waited_ = 0;
    Time working_since_ = 0;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
