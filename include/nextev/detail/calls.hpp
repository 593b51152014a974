// Calling the C API.
#pragma once

#include "../error.hpp"
#include "../types.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace nextev::detail {

template <class Time, class Ticks, class F64>
constexpr auto twin([[maybe_unused]] Ticks ticks, [[maybe_unused]] F64 f64) {
    static_assert(std::is_same_v<Time, std::int64_t> || std::is_same_v<Time, double>,
                  "Time is std::int64_t or double");
    if constexpr (std::is_same_v<Time, double>)
        return f64;
    else
        return ticks;
}
#define NEXTEV_DETAIL_TWIN(name) detail::twin<Time>(nextev_##name, nextev_##name##_f64)

template <class Time>
constexpr nextev_clock clock = twin<Time>(NEXTEV_CLOCK_TICKS, NEXTEV_CLOCK_F64);

struct deleter {
    void operator()(nextev_calendar *it) const { nextev_calendar_free(it); }
    void operator()(nextev_event_queue *it) const { nextev_event_queue_free(it); }
    void operator()(nextev_level *it) const { nextev_level_free(it); }
    void operator()(nextev_queue_list *it) const { nextev_queue_list_free(it); }
    void operator()(nextev_random *it) const { nextev_random_free(it); }
    void operator()(nextev_resource *it) const { nextev_resource_free(it); }
    void operator()(nextev_tally *it) const { nextev_tally_free(it); }
};
template <class T> using handle = std::unique_ptr<T, deleter>;

// Passes on a condition that is seldom true, so that the usual way needs no jump.
constexpr bool seldom(bool condition) noexcept {
#ifdef __GNUC__
    return __builtin_expect(condition, false);
#else
    return condition;
#endif
}

template <class F> class at_exit {
public:
    explicit at_exit(F call) : call_(call) {}
    at_exit(const at_exit &) = delete;
    ~at_exit() { call_(); }

private:
    F call_;
};

// Values that travel in the C API's pointer itself.
template <class T>
constexpr bool is_word =
    std::conjunction_v<std::bool_constant<sizeof(T) <= sizeof(void *)>,
                       std::is_trivially_copyable<T>, std::is_copy_constructible<T>>;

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

template <class Entity>
constexpr bool is_entity = is_word<Entity> &&std::has_unique_object_representations_v<Entity>;

NEXTEV_DETAIL_BEGIN_THROWS

inline bool check(nextev_status status) {
    if (status != NEXTEV_OK) fail(status);
    return status == NEXTEV_OK;
}

inline bool found(nextev_status status) {
    return status == NEXTEV_OK ||
           (status != NEXTEV_EMPTY && status != NEXTEV_NOT_FOUND && check(status));
}

// Calls a function whose last parameter is its answer.
template <class T, class F, class... Arguments>
std::optional<T> ask(F function, Arguments... arguments) {
    T answer;
    return found(function(arguments..., &answer)) ? std::optional<T>(answer) : std::nullopt;
}

template <class Stats, class F, class Handle> Stats read_stats(F function, Handle *handle) {
    Stats stats{};
    check(function(handle, &stats, sizeof stats));
    return stats;
}

template <class F, class Handle>
std::string read_report(F function, Handle *handle, std::string title) {
    std::replace(title.begin(), title.end(), '\0', ' ');
    std::string text(function(handle, title.c_str(), nullptr, 0), ' ');
    function(handle, title.c_str(), text.data(), text.size() + 1);
    return text;
}

// `valid` tells which of its two reasons a `new` had for giving NULL.
template <class T> handle<T> own(T *created, bool valid = true) {
    if (!created) fail(valid ? NEXTEV_OUT_OF_MEMORY : NEXTEV_INVALID_ARGUMENT);
    return handle<T>(created);
}

template <class Entity, class F, class Handle>
std::vector<Entity> read_entities(F function, Handle *handle) {
    std::vector<void *> words(function(handle, nullptr, 0));
    function(handle, words.data(), words.size());
    std::vector<Entity> entities;
    entities.reserve(words.size());
    for (void *word : words) entities.push_back(from_word<Entity>(word));
    return entities;
}

NEXTEV_DETAIL_END_THROWS

} // namespace nextev::detail
