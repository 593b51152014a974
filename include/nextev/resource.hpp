/// \file
/// Servers and the line in front of them.
#pragma once

#include "basic_calendar.hpp"
#include "detail/streams.hpp"

namespace nextev {

/// What came of a request: the entity has its servers, waits in line, or found the line full.
enum class admission { granted, queued, refused };

/// Identical servers and their line, for entities such as pointers or numbers, which it does not
/// own.
///
/// It calls nothing by itself. After any change but a request, call serve_next() until that gives
/// nothing. A preemption is such a change, since its victim may have had several servers.
///
/// It takes its time from a calendar, and may outlive it. A reset of the calendar leaves the
/// holders and the line in place, so call reset() too between replications.
template <class Entity> class resource {
    static_assert(detail::is_entity<Entity>, "an entity is a pointer, an integer or the like");
    using amount = detail::number<std::size_t>;

public:
    /// An entity that has just got its servers.
    struct served {
        Entity entity; ///< The new holder.
        double waited; ///< How long it has just waited.
        bool resumed;  ///< Whether it had been preempted.
    };
    /// The holder that preemption would evict next.
    struct victim {
        Entity entity;   ///< The holder.
        double priority; ///< Its priority.
    };

    /// Makes idle servers, and an empty line with no limit.
    template <class Time>
    NEXTEV_DETAIL_THROWS resource(basic_calendar<Time> &source, amount servers,
                                  discipline order = discipline::fifo) {
        nextev_calendar *const calendar = servers.fits ? source.native_handle() : nullptr;
        resource_ =
            detail::own(nextev_resource_new(calendar, servers.value, nextev_discipline(order)),
                        calendar && order <= discipline::random);
    }

    /// Gives the handle for the C API.
    nextev_resource *native_handle() const noexcept { return resource_.get(); }
    /// Sets the number of servers on duty, which may be 0. Lowering it evicts nobody.
    NEXTEV_DETAIL_THROWS void set_servers(amount servers) {
        set(nextev_resource_set_servers, servers);
    }
    /// Sets how many may wait. With 0 nobody may, and the default is NEXTEV_UNLIMITED.
    NEXTEV_DETAIL_THROWS void set_line_limit(amount limit) {
        set(nextev_resource_set_line_limit, limit);
    }
    /// Seeds a random line.
    NEXTEV_DETAIL_THROWS void set_seed(std::uint64_t seed) {
        detail::check(nextev_resource_set_seed(native_handle(), seed));
    }

    /// Asks for one server. The entity gets it at once, or else a place in line if there is room.
    NEXTEV_DETAIL_THROWS admission request(Entity it, double priority = 0) {
        return admit(nextev_resource_request, it, priority);
    }
    /// Asks for servers that are given, and released, all together. Nobody is served while the
    /// first in line does not fit: see nextev_resource_request_units.
    NEXTEV_DETAIL_THROWS admission request_units(Entity it, amount units, double priority = 0) {
        return admit(nextev_resource_request_units, it, units.fits ? units.value : 0, priority);
    }
    /// Takes one server from the weakest holder, who is returned, and waits again for all that it
    /// had. Returns nothing if a server is free, or if the servers on duty are all held at this
    /// priority or above. Make a plain request then.
    NEXTEV_DETAIL_THROWS std::optional<Entity> preempt(Entity it, double priority) {
        const auto evicted =
            detail::ask<void *>(nextev_resource_preempt, native_handle(), word(it), priority);
        return evicted ? std::optional(detail::from_word<Entity>(*evicted)) : std::nullopt;
    }
    /// Grants a request that does not fit, at the cost of holders of lower priority. For as long as
    /// more servers are then busy than are on duty, evict() the next_victim(). Returns false if a
    /// plain request is called for: see nextev_resource_overbook.
    NEXTEV_DETAIL_THROWS bool overbook(Entity it, amount units, double priority) {
        const std::size_t count = units.fits ? units.value : 0;
        return detail::found(nextev_resource_overbook(native_handle(), word(it), count, priority));
    }
    /// Shows the holder of the lowest priority, the latest to start among equals.
    NEXTEV_DETAIL_THROWS std::optional<victim> next_victim() {
        void *entity;
        double priority;
        if (!detail::found(nextev_resource_next_victim(native_handle(), &entity, &priority)))
            return std::nullopt;
        return victim{detail::from_word<Entity>(entity), priority};
    }
    /// Takes a holder's servers away, as a breakdown does, which counts as a preemption. With
    /// `requeue` it waits at the head of its priority class, and otherwise it leaves. Returns false
    /// if it holds nothing.
    NEXTEV_DETAIL_THROWS bool evict(Entity it, bool requeue) {
        return detail::found(nextev_resource_evict(native_handle(), word(it), requeue));
    }
    /// Gives a new priority to an entity that waits or holds. Its wait, or its service, runs on.
    /// Returns false if it is not here.
    NEXTEV_DETAIL_THROWS bool set_priority(Entity it, double priority) {
        return detail::found(nextev_resource_set_priority(native_handle(), word(it), priority));
    }
    /// Frees the entity's servers, and gives the time since its request. Returns nothing if it
    /// holds none.
    NEXTEV_DETAIL_THROWS std::optional<double> release(Entity it) {
        return detail::ask<double>(nextev_resource_release, native_handle(), word(it));
    }
    /// Gives the first in line its servers. Returns nothing if nobody waits, or too few are free.
    NEXTEV_DETAIL_THROWS std::optional<served> serve_next() {
        void *entity;
        double waited;
        bool resumed;
        if (!detail::found(nextev_resource_serve_next(native_handle(), &entity, &waited, &resumed)))
            return std::nullopt;
        return served{detail::from_word<Entity>(entity), waited, resumed};
    }
    /// Removes a waiting entity that gives up. Returns false if it does not wait.
    NEXTEV_DETAIL_THROWS bool withdraw(Entity it) {
        return detail::found(nextev_resource_withdraw(native_handle(), word(it)));
    }
    /// Starts afresh. It removes everyone, records nothing, and restarts the
    /// statistics.
    NEXTEV_DETAIL_THROWS void reset() { detail::check(nextev_resource_reset(native_handle())); }

    /// Counts the servers that are held.
    std::size_t busy() const noexcept { return nextev_resource_busy(native_handle()); }
    /// Counts the entities in line.
    std::size_t waiting() const noexcept { return nextev_resource_waiting(native_handle()); }
    /// Copies the holders, in the order in which they started, and then the line.
    NEXTEV_DETAIL_THROWS std::vector<Entity> entities() const {
        return detail::read_entities<Entity>(nextev_resource_entities, native_handle());
    }

    /// Gives the servers' statistics, utilisation among them.
    NEXTEV_DETAIL_THROWS resource_stats server_stats() const {
        return detail::read_stats<resource_stats>(nextev_resource_server_stats, native_handle());
    }
    /// Gives the line's statistics. They have one wait, perhaps of zero, for each request that was
    /// served.
    NEXTEV_DETAIL_THROWS queue_stats line_stats() const {
        return detail::read_stats<queue_stats>(nextev_resource_line_stats, native_handle());
    }
    /// Starts the statistics afresh, as after a warm-up.
    NEXTEV_DETAIL_THROWS void reset_stats() {
        detail::check(nextev_resource_reset_stats(native_handle()));
    }
    /// Gives the statistics as two lines of text: headings, then values.
    NEXTEV_DETAIL_THROWS std::string report(const std::string &title) const {
        return detail::read_report(nextev_resource_report, native_handle(), title);
    }

    /// Writes the holders, the line, the settings and the statistics to a binary stream, whose
    /// state then tells whether that worked.
    ///
    /// `write(std::ostream &, Entity)` writes one entity. Numbers need no such function.
    template <class Write = detail::as_number<Entity>>
    NEXTEV_DETAIL_THROWS std::ostream &save(std::ostream &out, Write write = {}) const {
        return detail::save_entities(out, nextev_resource_save, native_handle(), entities(), write);
    }
    /// Replaces the state with one that was saved. Bytes that are refused change nothing. Load its
    /// calendar first.
    ///
    /// `read(std::istream &)` reads one entity and returns it, or sets the stream's `failbit`.
    /// For a pointer it must give the object that the rest of the loaded model has, not a new one.
    template <class Read = detail::as_number<Entity>>
    NEXTEV_DETAIL_THROWS bool load(std::istream &in, Read read = {}) {
        return detail::load_entities<Entity>(in, nextev_resource_load, native_handle(), read);
    }

private:
    static void *word(Entity it) noexcept { return detail::to_word(it); }

    template <class F> NEXTEV_DETAIL_THROWS void set(F function, amount to) {
        detail::check(to.fits ? function(native_handle(), to.value) : NEXTEV_INVALID_ARGUMENT);
    }

    template <class F, class... Arguments>
    NEXTEV_DETAIL_THROWS admission admit(F function, Entity it, Arguments... arguments) {
        bool granted = false;
        const nextev_status status = function(native_handle(), word(it), arguments..., &granted);
        if (status == NEXTEV_FULL || !detail::check(status)) return admission::refused;
        return granted ? admission::granted : admission::queued;
    }

    detail::handle<nextev_resource> resource_;
};

} // namespace nextev
