/// \file
/// Items that processes hand to one another.
#pragma once

#include "detail/store_state.hpp"
#include "stock.hpp"

namespace nextev {
NEXTEV_DETAIL_BEGIN_THROWS

/// Items of any movable type, which leave in the order in which they came. nextev::basic_stock has
/// the rest of the members.
template <class T, class Time = std::int64_t>
class store : public basic_stock<detail::store_state<T>> {
    using limit = detail::patience<Time>;
    using getting = detail::awaitable<detail::get_wait<T>>;
    using putting = detail::awaitable<detail::put_wait<T>>;

public:
    /// Makes an empty store for at most `capacity` items, which is at least 1.
    explicit store(simulation<Time> &source,
                   detail::number<std::size_t> capacity = NEXTEV_UNLIMITED)
        : basic_stock<detail::store_state<T>>(source, capacity.fits ? capacity.value : 0) {}

    /// Waits for an item, for at most `patience` if that is given, and gives a nextev::received.
    getting get(limit patience = {}) const noexcept { return {this->share(), patience}; }
    /// Waits for room, for at most `patience` if that is given, and only then moves the item in. A
    /// put that fails leaves the item with you, so the item must last until the put is over.
    /// Awaiting the same put again is refused, unless it has failed.
    ///
    /// Give a struct a name, and put it with `std::move`. GCC 12 and older miscompile one that is
    /// made with braces inside the `co_await`.
    putting put(T &&item, limit patience = {}) const {
        return {this->share(), std::addressof(item), patience};
    }
    /// Puts a copy of the item.
    putting put(const T &item, limit patience = {}) const {
        return {this->share(), std::in_place, item, patience};
    }
    /// Counts the items.
    std::size_t size() const noexcept { return this->share() ? this->share()->size() : 0; }
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev
