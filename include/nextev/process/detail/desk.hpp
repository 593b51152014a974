// A resource whose entities are the claims of processes.
#pragma once

#include "../../resource.hpp"
#include "station.hpp"

namespace nextev::detail {

// It lasts from the request until its guard goes. It is in its owner's notices while a
// preemption is untold.
struct NEXTEV_DETAIL_THROWS claim : notice {
    counted<strand> owner;
    blocker *waiting = nullptr;
    claim *next_free = nullptr;
    double priority = 0;
    std::size_t units = 0;
    wake why = wake::refused; // done while it holds its servers
};

struct NEXTEV_DETAIL_THROWS desk final : station {
    resource<claim *> servers;
    std::size_t on_duty, line_limit = NEXTEV_UNLIMITED;

    template <class Time>
    desk(simulation<Time> &source, number<std::size_t> count, discipline order)
        : servers(source, count, order), on_duty(count.value), order_(order) {}

    nextev_resource *get() const noexcept { return servers.native_handle(); }
    bool is_usable() const noexcept { return get(); }

    claim &new_claim(strand &owner, double rank, std::size_t units) {
        if (!free_) claims_.grow([this](claim &it) { it.next_free = std::exchange(free_, &it); });
        claim &it = *std::exchange(free_, free_->next_free);
        it.owner = counted<strand>(&owner), it.priority = rank, it.units = units;
        return it;
    }

    // Ends the wait, or leaves it in line. A full line is no error.
    nextev_status request(claim &it, blocker &wait, bool preempts) {
        const bool has_evicted = preempts && can_preempt(it);
        if (has_evicted) {
            evict_down_to(on_duty - it.units);
            // It may pass through the line, since the first there may now fit too.
            nextev_resource_set_line_limit(get(), NEXTEV_UNLIMITED);
        }
        bool granted = false;
        const nextev_status status =
            nextev_resource_request_units(get(), &it, it.units, it.priority, &granted);
        if (granted)
            holders_++, it.why = wake::done, wait.end(wake::done);
        else if (status == NEXTEV_OK)
            waiters_++, it.waiting = &wait;
        if (has_evicted) nextev_resource_set_line_limit(get(), line_limit), serve();
        return status == NEXTEV_FULL ? (wait.end(wake::refused), NEXTEV_OK) : status;
    }

    // Takes it out of the line, or releases its servers.
    void drop(claim &it) noexcept {
        if (std::exchange(it.waiting, nullptr))
            nextev_resource_withdraw(get(), &it), waiters_--, serve();
        else if (it.why == wake::done)
            nextev_resource_release(get(), &it, nullptr), holders_--, serve();
        it.unlink(), it.owner = {}, it.why = wake::refused;
        it.next_free = std::exchange(free_, &it);
    }

    void serve() noexcept {
        void *word;
        while (waiters_ > 0 && !is_evicting_ && holders_ < on_duty &&
               nextev_resource_serve_next(get(), &word, nullptr, nullptr) == NEXTEV_OK)
            holders_++, stop_waiting(word, wake::done);
    }

    void evict_down_to(std::size_t busy) noexcept {
        // A victim may leave this very line, and the freed servers are not for those behind it.
        is_evicting_ = true;
        for (void *word; servers.busy() > busy &&
                         nextev_resource_next_victim(get(), &word, nullptr) == NEXTEV_OK;) {
            claim &victim = *static_cast<claim *>(word);
            nextev_resource_evict(get(), word, false), holders_--;
            victim.why = wake::preempted;
            if (blocker *const wait = victim.owner->waiting)
                wait->give_up(wake::preempted);
            else
                victim.owner->notices.push_back(victim);
        }
        is_evicting_ = false;
    }

    void reset() noexcept override {
        nextev_resource_reset(get()), holders_ = 0;
        claims_.for_each([](claim &it) { it.why = it.why == wake::done ? wake::refused : it.why; });
    }
    void refuse_all() noexcept override {
        // With the holders gone, the first entity is the first in line.
        for (void *word; nextev_resource_next_victim(get(), &word, nullptr) == NEXTEV_OK;)
            nextev_resource_evict(get(), word, false);
        for (void *word; nextev_resource_entities(get(), &word, 1) > 0;)
            nextev_resource_withdraw(get(), word), stop_waiting(word, wake::refused);
    }

private:
    void stop_waiting(void *word, wake why) noexcept {
        claim &it = *static_cast<claim *>(word);
        waiters_--, it.why = why, std::exchange(it.waiting, nullptr)->end(why);
    }

    // Whether it would be granted after evictions, and needs them.
    bool can_preempt(const claim &it) {
        if (it.units > on_duty || servers.busy() <= on_duty - it.units) return false;
        const std::size_t needed = servers.busy() - (on_duty - it.units);
        void *weakest;
        double lowest;
        if (nextev_resource_next_victim(get(), &weakest, &lowest) != NEXTEV_OK ||
            lowest >= it.priority)
            return false;
        const bool has_line = waiters_ > 0;
        if (!has_line && static_cast<claim *>(weakest)->units >= needed) return true;

        // The holders, and then the first in line.
        seen_.resize(holders_ + has_line);
        nextev_resource_entities(get(), seen_.data(), seen_.size());
        const auto at = [this](std::size_t index) {
            return static_cast<const claim *>(seen_[index]);
        };
        if (has_line) {
            const double first = at(holders_)->priority;
            const bool passes =
                order_ == discipline::lifo ? it.priority >= first : it.priority > first;
            if (!passes || order_ == discipline::random) return false;
        }
        std::size_t weaker = 0;
        for (std::size_t i = 0; i < holders_; i++)
            weaker += at(i)->priority < it.priority ? at(i)->units : 0;
        return weaker >= needed;
    }

    const discipline order_;
    blocks<claim, 4, 12> claims_;
    claim *free_ = nullptr;
    std::size_t holders_ = 0, waiters_ = 0;
    std::vector<void *> seen_;
    bool is_evicting_ = false;
};

} // namespace nextev::detail
