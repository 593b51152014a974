// nextev for C++17: owning, typed wrappers over nextev.h, which documents each operation.
// Licensed under MIT or Apache-2.0.
//
// - `Time` is std::int64_t ticks or double.
// - What is not there is std::nullopt or false. Any other refusal throws nextev::error.
// - The types move but do not copy. A moved-from one refuses everything.
#pragma once

#include "nextev.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iterator>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace nextev {

class error : public std::runtime_error {
public:
    explicit error(nextev_status status)
        : std::runtime_error(nextev_status_message(status)), status_(status) {}
    nextev_status status() const noexcept { return status_; }

private:
    nextev_status status_;
};

// Names a pending event. `token{}` names none.
enum class token : nextev_token {};
enum class outcome { done, stopped };
enum class action : nextev_action { post, reschedule, cancel, run };
enum class discipline : nextev_discipline { fifo, lifo, random };
using queue_stats = nextev_queue_stats;

template <class Time> struct event {
    Time time;
    std::int64_t priority;
    nextev::token token;
};

struct same_time_stats {
    std::uint64_t instants, events, most;
};

namespace detail {

[[noreturn]] inline void fail(nextev_status status) { throw error(status); }

inline void check(nextev_status status) {
    if (status != NEXTEV_OK) fail(status);
}

inline bool found(nextev_status status) {
    if (status != NEXTEV_OK && status != NEXTEV_EMPTY && status != NEXTEV_NOT_FOUND) fail(status);
    return status == NEXTEV_OK;
}

// Calls a function whose last parameter is its answer.
template <class T, class F, class... Arguments>
std::optional<T> ask(F function, Arguments... arguments) {
    T answer;
    return found(function(arguments..., &answer)) ? std::optional<T>(answer) : std::nullopt;
}

template <class Time, class Ticks, class F64> constexpr auto twin(Ticks ticks, F64 f64) {
    static_assert(std::is_same_v<Time, std::int64_t> || std::is_same_v<Time, double>,
                  "Time is std::int64_t or double");
    if constexpr (std::is_same_v<Time, double>)
        return (void)ticks, f64;
    else
        return (void)f64, ticks;
}
#define NEXTEV_TWIN(name) detail::twin<Time>(nextev_##name, nextev_##name##_f64)

template <class Time>
constexpr nextev_clock clock = twin<Time>(NEXTEV_CLOCK_TICKS, NEXTEV_CLOCK_F64);

struct deleter {
    void operator()(nextev_calendar *it) const { nextev_calendar_free(it); }
    void operator()(nextev_event_queue *it) const { nextev_event_queue_free(it); }
    void operator()(nextev_queue_list *it) const { nextev_queue_list_free(it); }
};
template <class T> using handle = std::unique_ptr<T, deleter>;

template <class T> handle<T> own(T *created) {
    if (!created) fail(NEXTEV_OUT_OF_MEMORY);
    return handle<T>(created);
}

// Values that travel in the C API's pointer itself.
template <class T>
constexpr bool is_word = sizeof(T) <= sizeof(void *) &&
                         std::is_trivially_copyable_v<T> &&std::is_copy_constructible_v<T>;

template <class T> void *to_word(const T &value) {
    void *word = nullptr;
    if constexpr (!std::is_empty_v<T>) std::memcpy(&word, std::addressof(value), sizeof value);
    return word;
}

template <class T> T from_word(void *word) {
    alignas(T) unsigned char bytes[sizeof(T)];
    std::memcpy(bytes, &word, sizeof(T));
    return *std::launder(reinterpret_cast<T *>(bytes));
}

// Homes of one cache line each for other values, reused so that a steady run allocates nothing.
class pool {
public:
    struct cell {
        void (*destroy)(cell &) = nullptr; // null while free
        union {
            pool *owner;
            cell *next_free;
        };
        alignas(std::max_align_t) unsigned char bytes[48];
    };

    pool() = default;
    pool(const pool &) = delete;
    ~pool() { clear(); }

    template <class T, class Value> void *put(Value &&value) {
        if (!free_) grow();
        cell &home = *std::exchange(free_, free_->next_free);
        home.owner = this;
        lease undo{&home};
        if constexpr (fits<T>)
            new (home.bytes) T(std::forward<Value>(value));
        else
            new (home.bytes) T *(new T(std::forward<Value>(value)));
        home.destroy = [](cell &it) {
            if constexpr (fits<T>)
                get<T>(&it).~T();
            else
                delete std::addressof(get<T>(&it));
        };
        return std::exchange(undo.home, nullptr);
    }

    template <class T> static T &get(void *home) {
        unsigned char *bytes = static_cast<cell *>(home)->bytes;
        if constexpr (fits<T>)
            return *std::launder(reinterpret_cast<T *>(bytes));
        else
            return **std::launder(reinterpret_cast<T **>(bytes));
    }

    // Destroys a cell's value and frees the cell, at the end of a scope.
    struct lease {
        void *home;
        ~lease() {
            if (cell *it = static_cast<cell *>(home)) it->owner->release(*it);
        }
    };

    // A destructor may put new values in, which must survive, so mark the old ones first.
    void clear() noexcept {
        for_each([](cell &it) {
            if (it.destroy) it.owner = nullptr;
        });
        for_each([this](cell &it) {
            if (it.destroy && !it.owner) release(it);
        });
    }

private:
    template <class T>
    static constexpr bool fits = sizeof(T) <= sizeof(cell::bytes) && alignof(T) <= alignof(cell);
    struct alignas(64) line : cell {};
    static std::size_t block_size(std::size_t block) {
        return std::size_t(16) << (block < 12 ? block : 12);
    }

    void release(cell &it) noexcept {
        if (it.destroy) std::exchange(it.destroy, nullptr)(it);
        it.next_free = std::exchange(free_, &it);
    }

    void grow() {
        const std::size_t size = block_size(blocks_.size());
        blocks_.push_back(std::make_unique<line[]>(size));
        for (std::size_t i = size; i-- > 0;) release(blocks_.back()[i]);
    }

    template <class F> void for_each(F visit) {
        for (std::size_t block = 0; block < blocks_.size(); block++)
            for (std::size_t i = 0; i < block_size(block); i++) visit(blocks_[block][i]);
    }

    std::vector<std::unique_ptr<line[]>> blocks_;
    cell *free_ = nullptr;
};

struct calendar_state {
    pool closures;
    std::shared_ptr<void> trace;
    handle<nextev_calendar> calendar; // last, so that it goes before what it points to
};

} // namespace detail

// Events are callables that take no arguments, move-only ones too. Each is destroyed exactly once,
// whether it ran, threw, was cancelled or was still pending at the end. One of up to 48 bytes costs
// no allocation of its own.
template <class Time = std::int64_t> class calendar {
public:
    using event = nextev::event<Time>;

    calendar() : state_(std::make_shared<detail::calendar_state>()) {
        state_->calendar = detail::own(nextev_calendar_new(detail::clock<Time>));
    }
    calendar(calendar &&) noexcept = default;
    calendar &operator=(calendar other) noexcept { return state_.swap(other.state_), *this; }
    // From inside one of its own events, this ends the run, which then frees everything.
    ~calendar() { stop(); }

    // For the C API. Leave taking, resetting, tracing and freeing to this class.
    nextev_calendar *native_handle() const noexcept {
        return state_ ? state_->calendar.get() : nullptr;
    }

    Time now() const noexcept { return NEXTEV_TWIN(calendar_now)(native_handle()); }
    std::size_t size() const noexcept { return nextev_calendar_len(native_handle()); }
    bool empty() const noexcept { return size() == 0; }

    template <class F> token post(Time time, std::int64_t priority, F &&process) {
        return add(NEXTEV_TWIN(calendar_post), time, priority, std::forward<F>(process));
    }
    template <class F> token post_in(Time delay, std::int64_t priority, F &&process) {
        return add(NEXTEV_TWIN(calendar_post_in), delay, priority, std::forward<F>(process));
    }
    template <class F> token post_ahead(Time time, std::int64_t priority, F &&process) {
        return add(NEXTEV_TWIN(calendar_post_ahead), time, priority, std::forward<F>(process));
    }
    template <class F> token post(Time time, F &&process) {
        return post(time, 0, std::forward<F>(process));
    }
    template <class F> token post_in(Time delay, F &&process) {
        return post_in(delay, 0, std::forward<F>(process));
    }
    template <class F> token post_ahead(Time time, F &&process) {
        return post_ahead(time, 0, std::forward<F>(process));
    }

    bool is_pending(token it) const noexcept {
        return nextev_calendar_is_pending(native_handle(), nextev_token(it));
    }
    std::optional<event> get(token it) const {
        return convert(
            detail::ask<nextev_event>(nextev_calendar_get, native_handle(), nextev_token(it)));
    }
    std::optional<event> peek() {
        return convert(detail::ask<nextev_event>(nextev_calendar_peek, native_handle()));
    }

    // A copy of the first `most` pending events, in running order.
    std::vector<event> events(std::size_t most = SIZE_MAX) const {
        std::vector<event> all;
        if (most > 0)
            walk(nextev_calendar_visit,
                 [&](const event &it) { return all.push_back(it), all.size() < most; });
        return all;
    }

    bool reschedule(token it, Time time) {
        return detail::found(call(NEXTEV_TWIN(calendar_reschedule), nextev_token(it), time));
    }
    bool set_priority(token it, std::int64_t priority) {
        return detail::found(call(nextev_calendar_set_priority, nextev_token(it), priority));
    }
    bool cancel(token it) { return detail::found(call(nextev_calendar_cancel, nextev_token(it))); }
    void cancel_all() { detail::check(call(nextev_calendar_cancel_all)); }
    template <class F> void cancel_if(F matches) {
        walk(nextev_calendar_cancel_if, std::move(matches));
    }

    bool step() { return detail::found(call(nextev_calendar_step)); }
    outcome run() { return ended(call(nextev_calendar_run)); }
    outcome run_until(Time time) { return ended(call(NEXTEV_TWIN(calendar_run_until), time)); }
    outcome run_before(Time time) { return ended(call(NEXTEV_TWIN(calendar_run_before), time)); }
    outcome run_at_most(std::uint64_t count) {
        return ended(call(nextev_calendar_run_at_most, count));
    }
    void stop() noexcept { nextev_calendar_stop(native_handle()); }
    void advance_to(Time time) {
        detail::check(NEXTEV_TWIN(calendar_advance_to)(native_handle(), time));
    }
    void set_same_time_limit(std::uint64_t limit) {
        detail::check(nextev_calendar_set_same_time_limit(native_handle(), limit));
    }

    void reset() {
        const auto alive = state_;
        detail::check(nextev_calendar_reset(native_handle()));
        alive->closures.clear();
    }
    void reserve(std::size_t additional) {
        detail::check(nextev_calendar_reserve(native_handle(), additional));
    }
    void shrink_to_fit() { detail::check(nextev_calendar_shrink_to_fit(native_handle())); }

    std::uint64_t concurrent_events() const noexcept {
        return nextev_calendar_concurrent_events(native_handle());
    }
    nextev::same_time_stats same_time_stats() const {
        nextev::same_time_stats it;
        detail::check(
            nextev_calendar_same_time_stats(native_handle(), &it.instants, &it.events, &it.most));
        return it;
    }
    void set_fingerprint(bool on) {
        detail::check(nextev_calendar_set_fingerprint(native_handle(), on));
    }
    std::uint64_t fingerprint() const noexcept {
        return nextev_calendar_fingerprint(native_handle());
    }

    // The hook must not throw. An empty one ends the tracing.
    void set_trace(std::function<void(action, const event &)> hook) {
        using hook_type = decltype(hook);
        const nextev_trace_hook relay = [](nextev_calendar *, nextev_action what,
                                           const nextev_event *it, void *state) noexcept {
            // A copy, as the hook may replace itself.
            const std::shared_ptr<void> present =
                static_cast<detail::calendar_state *>(state)->trace;
            (*static_cast<hook_type *>(present.get()))(action(what), convert(*it));
        };
        auto stored = hook ? std::make_shared<hook_type>(std::move(hook)) : nullptr;
        detail::check(
            nextev_calendar_set_trace(native_handle(), stored ? relay : nullptr, state_.get()));
        state_->trace = std::move(stored);
    }

private:
    friend class scoped_timer;

    // For whatever runs the user's code, which may destroy this object.
    template <class F, class... Arguments>
    nextev_status call(F function, Arguments... arguments) const {
        const auto alive = state_;
        return function(native_handle(), arguments...);
    }

    template <class Post, class F>
    token add(Post poster, Time time, std::int64_t priority, F &&process) {
        using closure = std::decay_t<F>;
        using detail::pool;
        static_assert(std::is_invocable_v<closure &>, "an event is callable with no arguments");
        nextev_token posted;
        if constexpr (detail::is_word<closure>) {
            const auto run = [](nextev_calendar *, void *word) {
                detail::from_word<closure>(word)();
            };
            detail::check(poster(native_handle(), time, priority, run, nullptr,
                                 detail::to_word<closure>(process), &posted));
        } else {
            const auto run = [](nextev_calendar *, void *home) {
                const pool::lease lease{home};
                pool::get<closure>(home)();
            };
            const auto drop = [](nextev_calendar *, void *home) { const pool::lease lease{home}; };
            if (!state_) detail::fail(NEXTEV_INVALID_ARGUMENT);
            pool::lease undo{state_->closures.put<closure>(std::forward<F>(process))};
            detail::check(poster(native_handle(), time, priority, run, drop, undo.home, &posted));
            undo.home = nullptr;
        }
        return token(posted);
    }

    template <class Walk, class F> void walk(Walk function, F visitor) const {
        const nextev_visitor relay = [](nextev_calendar *, const nextev_event *it, void *context) {
            return bool((*static_cast<F *>(context))(convert(*it)));
        };
        detail::check(call(function, relay, &visitor));
    }

    static event convert(const nextev_event &it) {
        return {detail::twin<Time>(it.time, it.time_f64), it.priority, token(it.token)};
    }
    static std::optional<event> convert(const std::optional<nextev_event> &it) {
        return it ? std::optional(convert(*it)) : std::nullopt;
    }

    static outcome ended(nextev_status status) {
        if (status == NEXTEV_STOPPED) return outcome::stopped;
        return detail::check(status), outcome::done;
    }

    std::shared_ptr<detail::calendar_state> state_;
};

// Cancels its event when it is destroyed or assigned to. It may outlive the calendar.
class scoped_timer {
public:
    scoped_timer() = default;
    template <class Time>
    scoped_timer(calendar<Time> &owner, token event) noexcept
        : state_(owner.state_), token_(event) {}
    scoped_timer(scoped_timer &&other) noexcept
        : state_(std::move(other.state_)), token_(other.release()) {}
    scoped_timer &operator=(scoped_timer other) noexcept {
        state_.swap(other.state_);
        std::swap(token_, other.token_);
        return *this;
    }
    ~scoped_timer() { cancel(); }

    token get() const noexcept { return token_; }
    // Leaves the event to run.
    token release() noexcept { return std::exchange(token_, token{}); }
    bool is_pending() const noexcept {
        const auto state = state_.lock();
        return state && nextev_calendar_is_pending(state->calendar.get(), nextev_token(token_));
    }
    bool cancel() noexcept {
        const auto state = state_.lock();
        return state &&
               nextev_calendar_cancel(state->calendar.get(), nextev_token(release())) == NEXTEV_OK;
    }

private:
    std::weak_ptr<detail::calendar_state> state_;
    token token_{};
};

// Holds events of any movable type.
template <class T, class Time = std::int64_t> class event_queue {
    static constexpr bool in_word = detail::is_word<T>;
    using view = std::conditional_t<in_word, T, const T &>;

public:
    nextev_event_queue *native_handle() const noexcept { return queue_.get(); }
    std::size_t size() const noexcept { return nextev_event_queue_len(native_handle()); }
    bool empty() const noexcept { return size() == 0; }
    std::optional<Time> last_time() const {
        return detail::ask<Time>(NEXTEV_TWIN(event_queue_last_time), native_handle());
    }
    void reserve(std::size_t additional) {
        detail::check(nextev_event_queue_reserve(native_handle(), additional));
    }

    void insert(Time time, T event) {
        if (!queue_) detail::fail(NEXTEV_INVALID_ARGUMENT);
        detail::pool::lease undo{nullptr};
        void *word;
        if constexpr (in_word)
            word = detail::to_word(event);
        else
            word = undo.home = events_->put<T>(std::move(event));
        detail::check(NEXTEV_TWIN(event_queue_insert)(native_handle(), time, word));
        undo.home = nullptr;
    }

    std::optional<std::pair<Time, view>> peek() const {
        Time time;
        void *word;
        if (!detail::found(NEXTEV_TWIN(event_queue_peek)(native_handle(), &time, &word))) return {};
        if constexpr (in_word)
            return {{time, detail::from_word<T>(word)}};
        else
            return {{time, detail::pool::get<T>(word)}};
    }

    std::optional<std::pair<Time, T>> pop() {
        Time time;
        void *word;
        if (!detail::found(NEXTEV_TWIN(event_queue_pop)(native_handle(), &time, &word))) return {};
        const detail::pool::lease lease{in_word ? nullptr : word};
        if constexpr (in_word)
            return {{time, detail::from_word<T>(word)}};
        else
            return {{time, std::move(detail::pool::get<T>(word))}};
    }

    void clear() {
        detail::check(nextev_event_queue_clear(native_handle()));
        events_->clear();
    }

private:
    std::unique_ptr<detail::pool> events_ = std::make_unique<detail::pool>();
    detail::handle<nextev_event_queue> queue_ =
        detail::own(nextev_event_queue_new(detail::clock<Time>));
};

// Holds the identities of entities, such as pointers or numbers, and does not own them.
template <class Entity, class Time = std::int64_t> class queue_list {
    static_assert(detail::is_word<Entity> && std::has_unique_object_representations_v<Entity>,
                  "an entity is a pointer, an integer or the like");
    using maybe = std::optional<Entity>;

public:
    // Reads one ahead, so that the current entity may be removed.
    class iterator {
    public:
        using iterator_category = std::input_iterator_tag;
        using value_type = Entity;
        using difference_type = std::ptrdiff_t;
        using pointer = const Entity *;
        using reference = const Entity &;

        iterator() = default;
        reference operator*() const { return *current_; }
        iterator &operator++() { return *this = iterator(list_, next_); }
        iterator operator++(int) { return std::exchange(*this, iterator(list_, next_)); }
        bool operator==(const iterator &other) const {
            return current_ && other.current_ ? word(**this) == word(*other)
                                              : !current_ == !other.current_;
        }
        bool operator!=(const iterator &other) const { return !(*this == other); }

    private:
        friend queue_list;
        iterator(const queue_list *list, maybe at)
            : list_(list), current_(at), next_(at ? list->succ(*at) : at) {}
        const queue_list *list_ = nullptr;
        maybe current_, next_;
    };

    explicit queue_list(discipline order = discipline::fifo)
        : list_(detail::own(nextev_queue_list_new(nextev_discipline(order), detail::clock<Time>))) {
    }

    nextev_queue_list *native_handle() const noexcept { return list_.get(); }
    void set_time(Time time) { apply(NEXTEV_TWIN(queue_list_set_time), time); }
    void follow(calendar<Time> &source) {
        if (!source.native_handle()) detail::fail(NEXTEV_INVALID_ARGUMENT);
        apply(nextev_queue_list_follow, source.native_handle());
    }
    void detach() { apply(nextev_queue_list_follow, nullptr); }
    void set_capacity(std::size_t capacity) { apply(nextev_queue_list_set_capacity, capacity); }
    void set_seed(std::uint64_t seed) { apply(nextev_queue_list_set_seed, seed); }

    // These three return false if the list is full.
    bool insert(Entity it, double priority = 0) {
        return admit(nextev_queue_list_insert, it, priority);
    }
    bool insert_before(Entity it, Entity anchor) {
        return admit(nextev_queue_list_insert_before, it, word(anchor));
    }
    bool insert_after(Entity it, Entity anchor) {
        return admit(nextev_queue_list_insert_after, it, word(anchor));
    }
    void put_back(Entity it, double priority = 0) {
        apply(nextev_queue_list_put_back, word(it), priority);
    }
    bool set_priority(Entity it, double priority) {
        return detail::found(nextev_queue_list_set_priority(native_handle(), word(it), priority));
    }

    maybe pop_first() { return entity(nextev_queue_list_pop_first); }
    maybe pop_last() { return entity(nextev_queue_list_pop_last); }
    maybe remove_at(std::size_t index) { return entity(nextev_queue_list_remove_at, index); }
    bool remove(Entity it) {
        return detail::found(nextev_queue_list_remove(native_handle(), word(it)));
    }
    bool withdraw(Entity it) {
        return detail::found(nextev_queue_list_withdraw(native_handle(), word(it)));
    }
    void clear() { apply(nextev_queue_list_clear); }

    std::size_t size() const noexcept { return nextev_queue_list_len(native_handle()); }
    bool empty() const noexcept { return size() == 0; }
    bool contains(Entity it) const noexcept {
        return nextev_queue_list_contains(native_handle(), word(it));
    }
    maybe first() const { return entity(nextev_queue_list_first); }
    maybe last() const { return entity(nextev_queue_list_last); }
    maybe get(std::size_t index) const { return entity(nextev_queue_list_get, index); }
    maybe succ(Entity it) const { return entity(nextev_queue_list_succ, word(it)); }
    maybe pred(Entity it) const { return entity(nextev_queue_list_pred, word(it)); }
    std::optional<std::size_t> index_of(Entity it) const {
        return detail::ask<std::size_t>(nextev_queue_list_index_of, native_handle(), word(it));
    }
    std::optional<double> priority(Entity it) const {
        return detail::ask<double>(nextev_queue_list_priority, native_handle(), word(it));
    }
    std::optional<double> waited(Entity it) const {
        return detail::ask<double>(nextev_queue_list_waited, native_handle(), word(it));
    }
    iterator begin() const { return {this, first()}; }
    iterator end() const { return {}; }

    void record_zero_wait() { apply(nextev_queue_list_record_zero_wait); }
    void reset_stats() { apply(nextev_queue_list_reset_stats); }
    queue_stats stats() const {
        queue_stats it;
        return apply(nextev_queue_list_stats, &it, sizeof it), it;
    }
    const char *abbreviation() const noexcept {
        return nextev_queue_list_abbreviation(native_handle());
    }
    std::string report(const std::string &title) const {
        std::string text(nextev_queue_list_report(native_handle(), title.c_str(), nullptr, 0), ' ');
        nextev_queue_list_report(native_handle(), title.c_str(), text.data(), text.size() + 1);
        return text;
    }

private:
    static void *word(Entity it) { return detail::to_word(it); }

    template <class F, class... Arguments> void apply(F function, Arguments... arguments) const {
        detail::check(function(native_handle(), arguments...));
    }

    template <class F, class Where> bool admit(F function, Entity it, Where where) {
        const nextev_status status = function(native_handle(), word(it), where);
        return status != NEXTEV_FULL && (detail::check(status), true);
    }

    template <class F, class... Arguments> maybe entity(F function, Arguments... arguments) const {
        const auto answer = detail::ask<void *>(function, native_handle(), arguments...);
        return answer ? maybe(detail::from_word<Entity>(*answer)) : std::nullopt;
    }

    detail::handle<nextev_queue_list> list_;
};

} // namespace nextev

#undef NEXTEV_TWIN
