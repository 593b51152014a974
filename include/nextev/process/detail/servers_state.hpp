// Servers for processes: a resource whose entities are their requests.
#pragma once

#include "../../detail/pool.hpp"
#include "waitable.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

// An acquire or a use.
class request_wait : public wait {
public:
    // It has its servers now.
    virtual void grant() noexcept = 0;
    // For a use that is about to lose its servers. Says whether it has work left, and so waits
    // again.
    virtual bool pause() noexcept { return false; }

protected:
    using wait::wait;
    request_wait(const request_wait &) = default;
    ~request_wait() = default;
};

enum class request_stage : unsigned char {
    in_line,
    holding,
    preempted, // Its guard has lost its servers.
    gone,      // It is not in the resource, as after a reset.
};

// It lasts until its use ends or its guard goes. It is among its owner's requests, and among the
// untold preemptions until the owner has been told of that.
struct request : link<request>, link<untold_tag> {
    counted<process_state> owner;
    request_wait *awaited_by = nullptr; // null once a guard has it
    std::size_t units = 0;
    request_stage stage = request_stage::gone;
    request *next_free = nullptr;

    void set_owner(process_state &process) noexcept {
        process.requests.push_back(*this);
        owner = counted<process_state>(&process);
    }
};

class servers_state final : public waitable {
public:
    servers_state(event_poster &its_poster, number<std::size_t> count, discipline order)
        : waitable(its_poster), on_duty_(count.value) {
        const bool is_valid = count.fits && order <= discipline::random;
        nextev_calendar *const calendar = is_valid ? its_poster.clock.calendar : nullptr;
        resource_ =
            own(nextev_resource_new(calendar, on_duty_, nextev_discipline(order)), is_valid);
    }

    bool is_usable() const noexcept { return resource(); }
    nextev_resource *resource() const noexcept { return resource_.get(); }
    std::size_t on_duty() const noexcept { return on_duty_; }
    std::size_t idle() const noexcept { return on_duty_ > busy_ ? on_duty_ - busy_ : 0; }

    request &new_request(request_wait &asker, std::size_t units) {
        if (!free_) add_requests();
        request &it = *std::exchange(free_, free_->next_free);
        NEXTEV_DETAIL_ASSERT(!it.owner);
        it.stage = request_stage::gone;
        it.set_owner(asker.process());
        it.awaited_by = &asker;
        it.units = units;
        return it;
    }

    // Grants a new request or puts it in line. If it does neither, the caller drops it.
    nextev_status submit(request &it, double rank, bool preempts) noexcept {
        if (seldom(preempts) && it.units > idle()) {
            const nextev_status status = preempt(it, rank);
            if (status != NEXTEV_NOT_FOUND) return status;
        }
        bool is_granted = false;
        const nextev_status status =
            nextev_resource_request_units(resource(), &it, it.units, rank, &is_granted);
        if (is_granted)
            grant(it);
        else if (status == NEXTEV_OK)
            note_in_line(it);
        tell_watchers();
        return status;
    }

    // Takes it out of the line or releases its servers, and frees it.
    void drop(request &it) noexcept {
        const bool was_here = remove(it);
        it.link<request>::unlink();
        it.link<untold_tag>::unlink();
        it.owner = {};
        add_to_free(it);
        if (!was_here) return;
        serve_line();
        tell_watchers();
    }

    // Drops a request that was granted to an acquire. It may call the hook.
    void release(request &it) noexcept {
        drop(it);
        if (poster()) poster()->post_queued();
    }

    void set_on_duty(std::size_t count, bool evicts) noexcept {
        on_duty_ = count;
        nextev_resource_set_servers(resource(), count);
        if (evicts) evict_the_excess();
        serve_line();
    }

    // Says whether the process has a request here.
    bool set_priority(const process_state &process, double rank) noexcept {
        bool has_any = false;
        for (request *it = process.requests.first(); it; it = process.requests.after(*it))
            has_any |= nextev_resource_set_priority(resource(), it, rank) == NEXTEV_OK;
        serve_line();
        return has_any;
    }

    void reset_stats() noexcept override { nextev_resource_reset_stats(resource()); }
    void reset() noexcept override {
        while (request *const it = first_request()) {
            if (it->awaited_by)
                it->awaited_by->end(wake::refused);
            else
                remove(*it);
        }
        nextev_resource_reset(resource());
    }

private:
    NEXTEV_DETAIL_COLD void add_requests() {
        requests_.grow([this](request &it) { add_to_free(it); });
    }
    void add_to_free(request &it) noexcept { it.next_free = std::exchange(free_, &it); }
    // The holder that started first, or else the first in line.
    request *first_request() const noexcept {
        void *first = nullptr;
        nextev_resource_entities(resource(), &first, 1);
        return static_cast<request *>(first);
    }

    void note_in_line(request &it) noexcept {
        it.stage = request_stage::in_line;
        waiting_++;
    }
    void grant(request &it) noexcept {
        it.stage = request_stage::holding;
        busy_ += it.units;
        it.awaited_by->grant();
    }
    // Takes it out of the resource, and says whether it was there.
    bool remove(request &it) noexcept {
        if (it.stage == request_stage::holding) {
            nextev_resource_release(resource(), &it, nullptr);
            busy_ -= it.units;
        } else if (it.stage == request_stage::in_line) {
            nextev_resource_withdraw(resource(), &it);
            waiting_--;
        } else {
            return false;
        }
        it.stage = request_stage::gone;
        return true;
    }

    void serve_line() noexcept {
        void *first;
        while (waiting_ > 0 && busy_ < on_duty_ && may_serve() &&
               nextev_resource_serve_next(resource(), &first, nullptr, nullptr) == NEXTEV_OK) {
            waiting_--;
            grant(*static_cast<request *>(first));
        }
        NEXTEV_DETAIL_ASSERT(busy_ == nextev_resource_busy(resource()));
        NEXTEV_DETAIL_ASSERT(waiting_ == nextev_resource_waiting(resource()));
    }

    // NOT_FOUND calls for a plain request.
    NEXTEV_DETAIL_NOINLINE nextev_status preempt(request &it, double rank) noexcept {
        const nextev_status status = nextev_resource_overbook(resource(), &it, it.units, rank);
        if (status != NEXTEV_OK) return status;
        grant(it);
        evict_the_excess();
        serve_line();
        tell_watchers();
        return NEXTEV_OK;
    }

    // Nobody in line fits until this is done, so a victim whose wait leaves the line serves nobody
    // too soon.
    void evict_the_excess() noexcept {
        while (busy_ > on_duty_) {
            void *weakest = nullptr;
            nextev_resource_next_victim(resource(), &weakest, nullptr);
            evict(*static_cast<request *>(weakest));
        }
    }
    void evict(request &victim) noexcept {
        NEXTEV_DETAIL_ASSERT(victim.stage == request_stage::holding);
        request_wait *const use = victim.awaited_by;
        if (use && !use->pause()) {
            use->end(wake::done);
            return;
        }
        nextev_resource_evict(resource(), &victim, use != nullptr);
        busy_ -= victim.units;
        if (use) {
            note_in_line(victim);
            return;
        }
        victim.stage = request_stage::preempted;
        if (!victim.owner->cut_short(wake::preempted))
            victim.owner->untold_preemptions.push_back(victim);
    }

    handle<nextev_resource> resource_;
    // These three repeat the resource's, which spares calls.
    std::size_t on_duty_;
    std::size_t busy_ = 0;
    std::size_t waiting_ = 0;
    blocks<request, 4, 12> requests_;
    request *free_ = nullptr;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
