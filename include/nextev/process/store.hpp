/// \file
/// Items that processes hand to one another.
#pragma once

#include "stock.hpp"

namespace nextev {

/// What a get from a store gives: an item, or none, and why the wait ended.
template <class T> class received : public std::optional<T> {
public:
    /// Makes one with no item.
    received() = default;
    /// Makes one with this item, if any, and this reason.
    received(std::optional<T> &&item, wake reason)
        : std::optional<T>(std::move(item)), why_(reason) {}
    /// Says why the wait ended. There is an item if it was wake::done.
    wake why() const noexcept { return why_; }

private:
    wake why_ = wake::refused;
};

namespace detail {

// The items are in a ring, since a std::deque would allocate as they pass through.
template <class T> struct NEXTEV_DETAIL_THROWS item_shelf final : shelf {
    using shelf::shelf;

    void push(T &item) {
        if (count() == items_.size()) grow();
        at(count()).emplace(std::move(item));
    }
    void pop(std::optional<T> &item) {
        item.emplace(std::move(*at(0)));
        at(0).reset(), first_++;
    }
    void reset() noexcept override {
        // Their destructors see an empty store.
        const auto gone = std::exchange(items_, {});
        shelf::reset();
    }

private:
    std::size_t count() const noexcept { return std::size_t(amount.value()); }
    std::optional<T> &at(std::size_t index) noexcept {
        return items_[(first_ + index) & (items_.size() - 1)];
    }
    void grow() {
        std::vector<std::optional<T>> larger(items_.empty() ? 4 : 2 * items_.size());
        for (std::size_t i = 0; i < count(); i++) larger[i].emplace(std::move(*at(i)));
        items_.swap(larger), first_ = 0;
    }

    std::vector<std::optional<T>> items_;
    std::size_t first_ = 0;
};

template <class T> class [[nodiscard]] NEXTEV_DETAIL_THROWS item_get final : public transfer {
public:
    item_get(counted<shelf> at, limit most) noexcept : transfer(std::move(at), false, 1, most) {}
    received<T> await_resume() {
        const at_exit empty([this] { item_.reset(); });
        return {std::move(item_), why_};
    }

private:
    void move_item() override { static_cast<item_shelf<T> *>(at_.get())->pop(item_); }
    std::optional<T> item_;
};

template <class T> class [[nodiscard]] NEXTEV_DETAIL_THROWS item_put final : public transfer {
public:
    // With no `item`, it has a copy of its own.
    item_put(counted<shelf> at, T *item, std::optional<T> &&copy, limit most)
        : transfer(std::move(at), true, 1, most), item_(item), copy_(std::move(copy)) {}

private:
    void move_item() override {
        static_cast<item_shelf<T> *>(at_.get())->push(item_ ? *item_ : *copy_);
    }
    T *item_;
    std::optional<T> copy_;
};

} // namespace detail

/// Items of any movable type, which leave in the order in which they came. nextev::basic_stock has
/// the rest of the members.
template <class T, class Time = std::int64_t>
class NEXTEV_DETAIL_THROWS store : public basic_stock<detail::item_shelf<T>> {
    using limit = detail::patience<Time>;

public:
    /// Makes an empty store for at most `capacity` items, which is at least 1.
    explicit store(simulation<Time> &source,
                   detail::number<std::size_t> capacity = NEXTEV_UNLIMITED)
        : basic_stock<detail::item_shelf<T>>(source, capacity.fits ? double(capacity.value) : 0,
                                             0) {}

    /// Waits for an item, for at most `patience` if that is given, and gives a nextev::received.
    detail::item_get<T> get(limit patience = {}) const noexcept {
        return {this->shared(), patience};
    }
    /// Waits for room, for at most `patience` if that is given, and only then moves the item in. A
    /// put that fails leaves the item with you. Await it at once if the item is a temporary.
    detail::item_put<T> put(T &&item, limit patience = {}) const {
        return {this->shared(), std::addressof(item), std::nullopt, patience};
    }
    /// Puts a copy of the item.
    detail::item_put<T> put(const T &item, limit patience = {}) const {
        return {this->shared(), nullptr, std::optional<T>(std::in_place, item), patience};
    }
    /// Counts the items.
    std::size_t size() const noexcept {
        return this->amount() ? std::size_t(nextev_level_value(this->amount())) : 0;
    }
};

} // namespace nextev
