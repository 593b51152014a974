/// \file
/// The waiting line.
#pragma once

#include "basic_calendar.hpp"
#include "detail/line_iterator.hpp"
#include "detail/streams.hpp"

namespace nextev {

/// A waiting line with statistics, in order of higher priority and then of its discipline. It holds
/// the identities of entities, such as pointers or numbers, each at most once, and does not own
/// them.
template <class Entity, class Time = std::int64_t> class queue_list {
    static_assert(detail::is_entity<Entity>, "an entity is a pointer, an integer or the like");
    using maybe = std::optional<Entity>;

public:
    /// The iterator of begin().
    using iterator = detail::line_iterator<Entity>;

    /// Makes a list with a clock of its own, which only set_time() moves.
    NEXTEV_DETAIL_THROWS explicit queue_list(discipline order = discipline::fifo)
        : list_(detail::own(nextev_queue_list_new(nextev_discipline(order), detail::clock<Time>),
                            order <= discipline::random)) {}
    /// Makes a list that takes its time from this calendar.
    NEXTEV_DETAIL_THROWS explicit queue_list(basic_calendar<Time> &source,
                                             discipline order = discipline::fifo)
        : queue_list(order) {
        follow(source);
    }

    /// Gives the handle for the C API.
    nextev_queue_list *native_handle() const noexcept { return list_.get(); }
    /// Moves the list's own clock.
    NEXTEV_DETAIL_THROWS void set_time(detail::number<Time> time) {
        apply(NEXTEV_DETAIL_TWIN(queue_list_set_time), time.time());
    }
    /// Makes an empty list take its time from a calendar, and resets the statistics.
    NEXTEV_DETAIL_THROWS void follow(basic_calendar<Time> &source) {
        if (!source.native_handle()) {
            detail::fail(NEXTEV_INVALID_ARGUMENT);
            return;
        }
        apply(nextev_queue_list_follow, source.native_handle());
    }
    /// Goes back to a clock of its own, at the present time.
    NEXTEV_DETAIL_THROWS void detach() { apply(nextev_queue_list_follow, nullptr); }
    /// Limits the length. With 0 there is no limit, unlike the line limit of a resource. Lowering
    /// it evicts nobody.
    NEXTEV_DETAIL_THROWS void set_capacity(detail::count<std::size_t> limit) {
        if (limit.fits)
            apply(nextev_queue_list_set_capacity, limit.value);
        else
            detail::fail(NEXTEV_INVALID_ARGUMENT);
    }
    /// Gives the limit on the length, or 0 for none.
    std::size_t capacity() const noexcept { return nextev_queue_list_capacity(native_handle()); }
    /// Seeds a random list.
    NEXTEV_DETAIL_THROWS void set_seed(std::uint64_t seed) {
        apply(nextev_queue_list_set_seed, seed);
    }

    /// Adds an arrival. Returns false if the list is full.
    NEXTEV_DETAIL_THROWS bool insert(Entity it, double priority = 0) {
        return admit(nextev_queue_list_insert, it, priority);
    }
    /// Adds an entity just before `anchor`, with its priority. Returns false if the list is full.
    NEXTEV_DETAIL_THROWS bool insert_before(Entity it, Entity anchor) {
        return admit(nextev_queue_list_insert_before, it, word(anchor));
    }
    /// Adds an entity just after `anchor`, with its priority. Returns false if the list is full.
    NEXTEV_DETAIL_THROWS bool insert_after(Entity it, Entity anchor) {
        return admit(nextev_queue_list_insert_after, it, word(anchor));
    }
    /// Adds a preempted entity at the head of its priority class, even if the list is full.
    NEXTEV_DETAIL_THROWS void put_back(Entity it, double priority = 0) {
        apply(nextev_queue_list_put_back, word(it), priority);
    }
    /// Moves the entity as if it had just arrived, though its wait runs on. Returns false if it is
    /// not here.
    NEXTEV_DETAIL_THROWS bool set_priority(Entity it, double priority) {
        return detail::found(nextev_queue_list_set_priority(native_handle(), word(it), priority));
    }

    /// Removes the first entity. Every removal but withdraw records a wait.
    NEXTEV_DETAIL_THROWS maybe pop_first() { return entity(nextev_queue_list_pop_first); }
    /// Removes the last entity.
    NEXTEV_DETAIL_THROWS maybe pop_last() { return entity(nextev_queue_list_pop_last); }
    /// Removes the entity at a position, 0 being the front.
    NEXTEV_DETAIL_THROWS maybe remove_at(std::size_t index) {
        return entity(nextev_queue_list_remove_at, index);
    }
    /// Removes an entity. Returns false if it is not here.
    NEXTEV_DETAIL_THROWS bool remove(Entity it) {
        return detail::found(nextev_queue_list_remove(native_handle(), word(it)));
    }
    /// Removes an entity that gives up. Returns false if it is not here.
    NEXTEV_DETAIL_THROWS bool withdraw(Entity it) {
        return detail::found(nextev_queue_list_withdraw(native_handle(), word(it)));
    }
    /// Removes every entity, and records their waits.
    NEXTEV_DETAIL_THROWS void clear() { apply(nextev_queue_list_clear); }
    /// Starts afresh. It removes every entity, records nothing, and restarts the
    /// statistics.
    NEXTEV_DETAIL_THROWS void reset() { apply(nextev_queue_list_reset); }

    /// Counts the entities.
    std::size_t size() const noexcept { return nextev_queue_list_len(native_handle()); }
    /// Says whether nobody waits.
    bool empty() const noexcept { return size() == 0; }
    /// Says whether the entity is here.
    bool contains(Entity it) const noexcept {
        return nextev_queue_list_contains(native_handle(), word(it));
    }
    /// Gives the entity at the front.
    NEXTEV_DETAIL_THROWS maybe first() const { return entity(nextev_queue_list_first); }
    /// Gives the entity at the back.
    NEXTEV_DETAIL_THROWS maybe last() const { return entity(nextev_queue_list_last); }
    /// Gives the entity at a position.
    NEXTEV_DETAIL_THROWS maybe get(std::size_t index) const {
        return entity(nextev_queue_list_get, index);
    }
    /// Gives the entity behind this one.
    NEXTEV_DETAIL_THROWS maybe succ(Entity it) const {
        return entity(nextev_queue_list_succ, word(it));
    }
    /// Gives the entity ahead of this one.
    NEXTEV_DETAIL_THROWS maybe pred(Entity it) const {
        return entity(nextev_queue_list_pred, word(it));
    }
    /// Gives an entity's position.
    NEXTEV_DETAIL_THROWS std::optional<std::size_t> index_of(Entity it) const {
        return detail::ask<std::size_t>(nextev_queue_list_index_of, native_handle(), word(it));
    }
    /// Gives an entity's priority.
    NEXTEV_DETAIL_THROWS std::optional<double> priority(Entity it) const {
        return detail::ask<double>(nextev_queue_list_priority, native_handle(), word(it));
    }
    /// Says how long an entity has waited so far.
    NEXTEV_DETAIL_THROWS std::optional<double> waited(Entity it) const {
        return detail::ask<double>(nextev_queue_list_waited, native_handle(), word(it));
    }
    /// Copies the entities, front to back.
    NEXTEV_DETAIL_THROWS std::vector<Entity> entities() const {
        return detail::read_entities<Entity>(nextev_queue_list_entities, native_handle());
    }
    /// Starts a loop from front to back. Whatever the loop changes, it sees those in line now that
    /// still are, once each and in their present order. It also sees arrivals that join behind the
    /// next one.
    NEXTEV_DETAIL_THROWS iterator begin() const { return iterator(native_handle()); }
    /// Ends that loop.
    iterator end() const { return {}; }

    /// Records a customer who never had to queue.
    NEXTEV_DETAIL_THROWS void record_zero_wait() { apply(nextev_queue_list_record_zero_wait); }
    /// Starts the statistics afresh, as after a warm-up.
    NEXTEV_DETAIL_THROWS void reset_stats() { apply(nextev_queue_list_reset_stats); }
    /// Gives the statistics up to the present time.
    NEXTEV_DETAIL_THROWS queue_stats stats() const {
        return detail::read_stats<queue_stats>(nextev_queue_list_stats, native_handle());
    }
    /// Gives "FIFO", "LIFO" or "RANDOM".
    const char *abbreviation() const noexcept {
        return nextev_queue_list_abbreviation(native_handle());
    }
    /// Gives the statistics as two lines of text: headings, then values.
    NEXTEV_DETAIL_THROWS std::string report(const std::string &title) const {
        return detail::read_report(nextev_queue_list_report, native_handle(), title);
    }

    /// Writes the line, the settings and the statistics to a binary stream, whose state then tells
    /// whether that worked.
    ///
    /// `write(std::ostream &, Entity)` writes one entity. Numbers need no such function.
    template <class Write = detail::as_number<Entity>>
    NEXTEV_DETAIL_THROWS std::ostream &save(std::ostream &out, Write write = {}) const {
        return detail::save_entities(out, nextev_queue_list_save, native_handle(), entities(),
                                     write);
    }
    /// Replaces the state with one that was saved. Bytes that are refused change nothing. A list
    /// that takes its time from a calendar is loaded after it, and any other takes the saved time.
    ///
    /// `read(std::istream &)` reads one entity and returns it, or sets the stream's `failbit`.
    /// For a pointer it must give the object that the rest of the loaded model has, not a new one.
    template <class Read = detail::as_number<Entity>>
    NEXTEV_DETAIL_THROWS bool load(std::istream &in, Read read = {}) {
        return detail::load_entities<Entity>(in, nextev_queue_list_load, native_handle(), read);
    }

private:
    static void *word(Entity it) { return detail::to_word(it); }

    template <class F, class... Arguments>
    NEXTEV_DETAIL_THROWS void apply(F function, Arguments... arguments) const {
        detail::check(function(native_handle(), arguments...));
    }

    template <class F, class Where>
    NEXTEV_DETAIL_THROWS bool admit(F function, Entity it, Where where) {
        const nextev_status status = function(native_handle(), word(it), where);
        return status != NEXTEV_FULL && detail::check(status);
    }

    template <class F, class... Arguments>
    NEXTEV_DETAIL_THROWS maybe entity(F function, Arguments... arguments) const {
        const auto answer = detail::ask<void *>(function, native_handle(), arguments...);
        return answer ? maybe(detail::from_word<Entity>(*answer)) : std::nullopt;
    }

    detail::handle<nextev_queue_list> list_;
};

} // namespace nextev
