/// \file
/// The guard that releases servers.
#pragma once

#include "detail/scheduler.hpp"
#include "detail/servers_state.hpp"

namespace nextev {

namespace detail {
NEXTEV_DETAIL_BEGIN_THROWS
class acquire_wait;
NEXTEV_DETAIL_END_THROWS
} // namespace detail

NEXTEV_DETAIL_BEGIN_THROWS

/// What servers::acquire gives. It releases the servers when it is destroyed or assigned to, so
/// keep it in a variable for as long as you need them.
class guard {
public:
    /// Makes a guard that holds nothing.
    guard() = default;
    /// Takes the other's servers. A preemption is still told to the process that asked for them,
    /// until another calls take_over().
    guard(guard &&other) noexcept
        : servers_(std::move(other.servers_)), request_(std::exchange(other.request_, nullptr)),
          why_(other.why_) {}
    /// Releases its own servers, and takes the other's.
    guard &operator=(guard other) noexcept {
        std::swap(servers_, other.servers_);
        std::swap(request_, other.request_);
        std::swap(why_, other.why_);
        return *this;
    }
    /// Releases the servers.
    ~guard() {
        if (request_) servers_->release(*std::exchange(request_, nullptr));
    }

#ifdef NEXTEV_STRICT
    explicit operator bool() const &noexcept { return holds(); }
    [[deprecated("this guard releases its servers at once: keep it in a variable, or test its "
                 "why() if that is what you mean")]] explicit
    operator bool() const &&noexcept {
        return holds();
    }
#else
    /// Says whether it holds its servers now.
    explicit operator bool() const noexcept { return holds(); }
#endif
    /// Says why the request ended, or gives wake::preempted if the servers were taken away since.
    wake why() const noexcept {
        if (!request_) return why_;
        if (request_->stage == detail::request_stage::preempted) return wake::preempted;
        return holds() ? wake::done : wake::refused;
    }

    /// Releases the servers now, if it holds any.
    void release() noexcept {
        if (!request_) return;
        why_ = why();
        servers_->release(*std::exchange(request_, nullptr));
    }

    /// Makes the process that calls this the one that is told of a preemption, and the one that
    /// servers::set_priority knows the servers by. If they have been taken already, its next wait
    /// is told so. It is refused outside a process, and on a guard that never held any servers. It
    /// does nothing once the servers have been destroyed.
    void take_over() const {
        if (servers_ && !servers_->poster()) return;
        detail::event_poster *const poster = servers_ ? servers_->poster() : nullptr;
        detail::process_state *const caller =
            poster ? detail::scheduler::of(*poster).running() : nullptr;
        if (!detail::check(caller ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT) || !request_) return;
        if (why() == wake::preempted) caller->untold_preemptions.push_back(*request_);
        request_->set_owner(*caller);
    }

private:
    friend class detail::acquire_wait;

    explicit guard(wake why) noexcept : why_(why) {}
    guard(const detail::counted<detail::servers_state> &servers, detail::request &granted) noexcept
        : servers_(servers), request_(&granted), why_(wake::done) {}

    bool holds() const noexcept {
        return request_ && request_->stage == detail::request_stage::holding;
    }

    detail::counted<detail::servers_state> servers_; // null if it never held any
    detail::request *request_ = nullptr;
    wake why_ = wake::refused;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev
