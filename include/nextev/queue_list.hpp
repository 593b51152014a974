// The waiting line.
#pragma once

#include "basic_calendar.hpp"
#include "detail/line_iterator.hpp"

namespace nextev {

// A waiting line with statistics, in order of higher priority and then of its discipline. It holds
// the identities of entities, such as pointers or numbers, each at most once, and does not own
// them.
template <class Entity, class Time = std::int64_t> class queue_list {
    static_assert(detail::is_entity<Entity>, "an entity is a pointer, an integer or the like");
    using maybe = std::optional<Entity>;

public:
    // See begin.
    using iterator = detail::line_iterator<Entity>;

    // A list with a clock of its own, which only set_time moves.
    explicit queue_list(discipline order = discipline::fifo)
        : list_(detail::own(nextev_queue_list_new(nextev_discipline(order), detail::clock<Time>),
                            order <= discipline::random)) {}
    // A list that follows this calendar.
    explicit queue_list(basic_calendar<Time> &source, discipline order = discipline::fifo)
        : queue_list(order) {
        follow(source);
    }

    // For the C API.
    nextev_queue_list *native_handle() const noexcept { return list_.get(); }
    // Moves the list's own clock.
    void set_time(detail::number<Time> time) {
        apply(NEXTEV_DETAIL_TWIN(queue_list_set_time), time.time());
    }
    // Makes an empty list take its time from a calendar, and resets the statistics.
    void follow(basic_calendar<Time> &source) {
        if (!source.native_handle()) return detail::fail(NEXTEV_INVALID_ARGUMENT);
        apply(nextev_queue_list_follow, source.native_handle());
    }
    // Goes back to a clock of its own, at the present time.
    void detach() { apply(nextev_queue_list_follow, nullptr); }
    // Limits the length; 0 is no limit. Lowering it evicts nobody.
    void set_capacity(detail::count<std::size_t> limit) {
        limit.fits ? apply(nextev_queue_list_set_capacity, limit.value)
                   : detail::fail(NEXTEV_INVALID_ARGUMENT);
    }
    // The limit on the length, or 0 for none.
    std::size_t capacity() const noexcept { return nextev_queue_list_capacity(native_handle()); }
    // Seeds a random list.
    void set_seed(std::uint64_t seed) { apply(nextev_queue_list_set_seed, seed); }

    // Adds an arrival. False if the list is full.
    bool insert(Entity it, double priority = 0) {
        return admit(nextev_queue_list_insert, it, priority);
    }
    // Adds an entity just before `anchor`, with its priority. False if the list is full.
    bool insert_before(Entity it, Entity anchor) {
        return admit(nextev_queue_list_insert_before, it, word(anchor));
    }
    // Adds an entity just after `anchor`, with its priority. False if the list is full.
    bool insert_after(Entity it, Entity anchor) {
        return admit(nextev_queue_list_insert_after, it, word(anchor));
    }
    // Adds a preempted entity at the head of its priority class, even if the list is full.
    void put_back(Entity it, double priority = 0) {
        apply(nextev_queue_list_put_back, word(it), priority);
    }
    // Moves the entity as if it had just arrived, though its wait runs on. False if it is not here.
    bool set_priority(Entity it, double priority) {
        return detail::found(nextev_queue_list_set_priority(native_handle(), word(it), priority));
    }

    // Removes the first entity. Every removal but withdraw records a wait.
    maybe pop_first() { return entity(nextev_queue_list_pop_first); }
    // Removes the last entity.
    maybe pop_last() { return entity(nextev_queue_list_pop_last); }
    // Removes the entity at a position, 0 being the front.
    maybe remove_at(std::size_t index) { return entity(nextev_queue_list_remove_at, index); }
    // Removes an entity. False if it is not here.
    bool remove(Entity it) {
        return detail::found(nextev_queue_list_remove(native_handle(), word(it)));
    }
    // Removes an entity that gives up. False if it is not here.
    bool withdraw(Entity it) {
        return detail::found(nextev_queue_list_withdraw(native_handle(), word(it)));
    }
    // Removes every entity, and records their waits.
    void clear() { apply(nextev_queue_list_clear); }
    // Starts the next replication: removes every entity, records nothing, and restarts the
    // statistics.
    void reset() { apply(nextev_queue_list_reset); }

    // The number of entities.
    std::size_t size() const noexcept { return nextev_queue_list_len(native_handle()); }
    // Whether nobody waits.
    bool empty() const noexcept { return size() == 0; }
    // Whether the entity is here.
    bool contains(Entity it) const noexcept {
        return nextev_queue_list_contains(native_handle(), word(it));
    }
    // The entity at the front.
    maybe first() const { return entity(nextev_queue_list_first); }
    // The entity at the back.
    maybe last() const { return entity(nextev_queue_list_last); }
    // The entity at a position.
    maybe get(std::size_t index) const { return entity(nextev_queue_list_get, index); }
    // The entity behind this one.
    maybe succ(Entity it) const { return entity(nextev_queue_list_succ, word(it)); }
    // The entity ahead of this one.
    maybe pred(Entity it) const { return entity(nextev_queue_list_pred, word(it)); }
    // An entity's position.
    std::optional<std::size_t> index_of(Entity it) const {
        return detail::ask<std::size_t>(nextev_queue_list_index_of, native_handle(), word(it));
    }
    // An entity's priority.
    std::optional<double> priority(Entity it) const {
        return detail::ask<double>(nextev_queue_list_priority, native_handle(), word(it));
    }
    // How long an entity has waited so far.
    std::optional<double> waited(Entity it) const {
        return detail::ask<double>(nextev_queue_list_waited, native_handle(), word(it));
    }
    // A copy of the entities, front to back.
    std::vector<Entity> entities() const {
        return detail::read_entities<Entity>(nextev_queue_list_entities, native_handle());
    }
    // Front to back. Whatever the loop changes, it sees those in line now that still are, once each
    // and in their present order. It also sees arrivals that join behind the next one. O(n).
    iterator begin() const { return iterator(native_handle()); }
    // Where that range ends.
    iterator end() const { return {}; }

    // Records a customer who never had to queue.
    void record_zero_wait() { apply(nextev_queue_list_record_zero_wait); }
    // Starts the statistics afresh, as after a warm-up.
    void reset_stats() { apply(nextev_queue_list_reset_stats); }
    // The statistics up to the present time.
    queue_stats stats() const {
        return detail::read_stats<queue_stats>(nextev_queue_list_stats, native_handle());
    }
    // "FIFO", "LIFO" or "RANDOM".
    const char *abbreviation() const noexcept {
        return nextev_queue_list_abbreviation(native_handle());
    }
    // Two lines of text: headings, then values.
    std::string report(const std::string &title) const {
        return detail::read_report(nextev_queue_list_report, native_handle(), title);
    }

private:
    static void *word(Entity it) { return detail::to_word(it); }

    template <class F, class... Arguments> void apply(F function, Arguments... arguments) const {
        detail::check(function(native_handle(), arguments...));
    }

    template <class F, class Where> bool admit(F function, Entity it, Where where) {
        const nextev_status status = function(native_handle(), word(it), where);
        return status != NEXTEV_FULL && detail::check(status);
    }

    template <class F, class... Arguments> maybe entity(F function, Arguments... arguments) const {
        const auto answer = detail::ask<void *>(function, native_handle(), arguments...);
        return answer ? maybe(detail::from_word<Entity>(*answer)) : std::nullopt;
    }

    detail::handle<nextev_queue_list> list_;
};

} // namespace nextev
