// A store, and its gets and puts.
#pragma once

#include "../received.hpp"
#include "stock_state.hpp"

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

// The items go round in an array, since a std::deque would allocate as they pass through.
template <class T> class store_state final : public stock_state {
public:
    store_state(event_poster &its_poster, std::size_t capacity)
        : stock_state(its_poster, 0), capacity_(capacity) {}

    bool is_usable() const { return stock_state::is_usable(capacity_ > 0); }
    std::size_t size() const noexcept { return size_; }
    bool is_full() const noexcept { return size_ == capacity_; }

    void push(T &item) {
        NEXTEV_DETAIL_ASSERT(!is_full());
        if (size_ == items_.size()) grow();
        at(size_).emplace(std::move(item));
        size_++;
        nextev_level_set(level(), double(size_));
    }
    void pop(std::optional<T> &item) {
        NEXTEV_DETAIL_ASSERT(size_ > 0);
        item.emplace(std::move(*at(0)));
        at(0).reset();
        first_++;
        size_--;
        nextev_level_set(level(), double(size_));
    }
    void reset() noexcept override {
        // Their destructors see an empty store.
        const auto gone = std::exchange(items_, {});
        size_ = 0;
        reset_to(0);
    }

private:
    std::optional<T> &at(std::size_t index) noexcept {
        return items_[(first_ + index) & (items_.size() - 1)];
    }
    void grow() {
        std::vector<std::optional<T>> larger(items_.empty() ? 4 : 2 * items_.size());
        for (std::size_t i = 0; i < size_; i++) larger[i].emplace(std::move(*at(i)));
        items_.swap(larger);
        first_ = 0;
    }

    const std::size_t capacity_;
    std::vector<std::optional<T>> items_; // its size is 0 or a power of two
    std::size_t first_ = 0;
    std::size_t size_ = 0;
};

template <class T> class get_wait : public stock_wait<store_state<T>> {
public:
    struct terms {
        counted<store_state<T>> store;
        any_time patience;
    };

    explicit get_wait(const terms &given) noexcept
        : stock_wait<store_state<T>>(given.store, false, given.patience) {}

    received<T> await_resume() { return {std::move(item_), this->why()}; }
    wait_subject subject() const noexcept override { return {"to get from an empty store"}; }

private:
    bool fits() const noexcept override { return this->state_->size() > 0; }
    void carry_out() override { this->state_->pop(item_); }

    std::optional<T> item_;
};

template <class T> class put_wait : public stock_wait<store_state<T>> {
public:
    // They have the user's item, or else a copy and the means to make more.
    struct terms {
        counted<store_state<T>> store;
        any_time patience;
        T *item = nullptr;
        std::optional<T> copy = {};
        void (*copy_again)(const T &, std::optional<T> &) = nullptr;
    };

    explicit put_wait(const terms &given) : put_wait(given, given.item) {
        if (given.copy) given.copy_again(*given.copy, copy_);
    }
    explicit put_wait(terms &&given) : put_wait(given, given.item) {
        if (given.copy) copy_.emplace(std::move(*given.copy));
    }

    wait_subject subject() const noexcept override { return {"to put into a full store"}; }

private:
    put_wait(const terms &given, T *item) noexcept
        : stock_wait<store_state<T>>(given.store, true, given.patience), item_(item) {}

    bool fits() const noexcept override { return !this->state_->is_full(); }
    void carry_out() override { this->state_->push(item_ ? *item_ : *copy_); }

    T *const item_;
    std::optional<T> copy_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
