// Servers and the line in front of them.
#pragma once

#include "basic_calendar.hpp"

namespace nextev {

// What a request came to.
enum class admission { granted, queued, refused };

// Identical servers and their line, for entities such as pointers or numbers, which it does not
// own. It calls nothing: after a release, or adding servers, call serve_next until it gives
// nothing. It may outlive its calendar, whose reset keeps holders and line but restarts their
// times.
template <class Entity> class resource {
    static_assert(detail::is_entity<Entity>, "an entity is a pointer, an integer or the like");
    using amount = detail::number<std::size_t>;

public:
    // One who has just got a server.
    struct served {
        Entity entity; // the new holder
        double waited; // how long it has just waited
        bool resumed;  // whether it had been preempted
    };

    // Idle servers, and an empty line with no limit.
    template <class Time>
    resource(basic_calendar<Time> &source, amount servers, discipline order = discipline::fifo) {
        nextev_calendar *const calendar = servers.fits ? source.native_handle() : nullptr;
        resource_ =
            detail::own(nextev_resource_new(calendar, servers.value, nextev_discipline(order)),
                        calendar && order <= discipline::random);
    }

    // For the C API.
    nextev_resource *native_handle() const noexcept { return resource_.get(); }
    // For shifts and breakdowns; 0 is allowed. Lowering it evicts nobody.
    void set_servers(amount servers) { set(nextev_resource_set_servers, servers); }
    // How many may wait. 0 makes a loss system; the default is NEXTEV_UNLIMITED.
    void set_line_limit(amount limit) { set(nextev_resource_set_line_limit, limit); }
    // Seeds a random line.
    void set_seed(std::uint64_t seed) {
        detail::check(nextev_resource_set_seed(native_handle(), seed));
    }

    // Gives the entity a server if one is free and nobody waits, or else a place in line if there
    // is room.
    admission request(Entity it, double priority = 0) {
        bool granted = false;
        const nextev_status status =
            nextev_resource_request(native_handle(), word(it), priority, &granted);
        if (status == NEXTEV_FULL || !detail::check(status)) return admission::refused;
        return granted ? admission::granted : admission::queued;
    }
    // Takes the server of the holder of the lowest priority, who is returned and goes back in line.
    // Nothing if a server is free or no holder's priority is lower: make a plain request then.
    std::optional<Entity> preempt(Entity it, double priority) {
        const auto victim =
            detail::ask<void *>(nextev_resource_preempt, native_handle(), word(it), priority);
        return victim ? std::optional(detail::from_word<Entity>(*victim)) : std::nullopt;
    }
    // Frees the entity's server, and gives the time since its request. Nothing if it holds none.
    std::optional<double> release(Entity it) {
        return detail::ask<double>(nextev_resource_release, native_handle(), word(it));
    }
    // Gives a free server to the first in line. Nothing if nobody waits or no server is free.
    std::optional<served> serve_next() {
        void *entity;
        double waited;
        bool resumed;
        if (!detail::found(nextev_resource_serve_next(native_handle(), &entity, &waited, &resumed)))
            return std::nullopt;
        return served{detail::from_word<Entity>(entity), waited, resumed};
    }
    // Removes a waiting entity that gives up. False if it does not wait.
    bool withdraw(Entity it) {
        return detail::found(nextev_resource_withdraw(native_handle(), word(it)));
    }
    // Starts the next replication: removes everyone, records nothing, and restarts the statistics.
    void reset() { detail::check(nextev_resource_reset(native_handle())); }

    // The number of holders.
    std::size_t busy() const noexcept { return nextev_resource_busy(native_handle()); }
    // The length of the line.
    std::size_t waiting() const noexcept { return nextev_resource_waiting(native_handle()); }
    // The holders in the order in which they started, then the line.
    std::vector<Entity> entities() const {
        return detail::read_entities<Entity>(nextev_resource_entities, native_handle());
    }

    // The servers' statistics, utilisation among them.
    resource_stats server_stats() const {
        return detail::read_stats<resource_stats>(nextev_resource_server_stats, native_handle());
    }
    // The line's statistics, with one wait, perhaps of zero, for each request that reached a
    // server.
    queue_stats line_stats() const {
        return detail::read_stats<queue_stats>(nextev_resource_line_stats, native_handle());
    }
    // Starts the statistics afresh, as after a warm-up.
    void reset_stats() { detail::check(nextev_resource_reset_stats(native_handle())); }
    // Two lines of text: headings, then values.
    std::string report(const std::string &title) const {
        return detail::read_report(nextev_resource_report, native_handle(), title);
    }

private:
    static void *word(Entity it) { return detail::to_word(it); }

    template <class F> void set(F function, amount to) {
        detail::check(to.fits ? function(native_handle(), to.value) : NEXTEV_INVALID_ARGUMENT);
    }

    detail::handle<nextev_resource> resource_;
};

} // namespace nextev
