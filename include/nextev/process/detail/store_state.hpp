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
        if (seldom(size_ == items_.size())) grow();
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
    NEXTEV_DETAIL_COLD void grow() {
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
    get_wait(const counted<store_state<T>> &store, any_time limit) noexcept
        : stock_wait<store_state<T>>(store, false, limit) {}
    get_wait(const get_wait &other) noexcept : stock_wait<store_state<T>>(other) {}

    received<T> await_resume() {
        const at_exit forget([this] { item_.reset(); });
        return {std::move(item_), wait::await_resume()};
    }
    wait_subject subject() const noexcept override { return {"to get from an empty store"}; }

protected:
    ~get_wait() = default;

private:
    bool fits() const noexcept override { return this->state_->size() > 0; }
    void carry_out() override { this->state_->pop(item_); }

    std::optional<T> item_;
};

template <class T> class put_wait : public stock_wait<store_state<T>> {
    using base = stock_wait<store_state<T>>;

public:
    // The item stays the user's until the put succeeds.
    put_wait(const counted<store_state<T>> &store, T *item, any_time limit) noexcept
        : base(store, true, limit), item_(item) {}
    put_wait(const counted<store_state<T>> &store, std::in_place_t, const T &item, any_time limit)
        : base(store, true, limit), copy_(std::in_place, item),
          copy_again_([](const T &from, std::optional<T> &to) { to.emplace(from); }) {}
    put_wait(const put_wait &other)
        : base(other), item_(other.item_), copy_again_(other.copy_again_) {
        if (other.copy_) copy_again_(*other.copy_, copy_);
        if (!item_) return;
        if (!other.shared_) other.shared_ = counted<shared_item>(new shared_item);
        shared_ = other.shared_;
    }
    put_wait(put_wait &&other)
        : base(other), item_(other.item_), shared_(other.shared_), copy_(std::move(other.copy_)),
          copy_again_(other.copy_again_) {}

    // An item can be moved in only once.
    nextev_status check(const process_state &putter) const noexcept {
        const bool has_item = copy_ || (item_ && !(shared_ && shared_->is_taken));
        return has_item ? base::check(putter) : NEXTEV_INVALID_ARGUMENT;
    }
    nextev_status start() {
        const nextev_status status = base::start();
        if (status == NEXTEV_OK) note_taken();
        return status;
    }
    wait_subject subject() const noexcept override { return {"to put into a full store"}; }

protected:
    ~put_wait() = default;

private:
    // What the copies of a put of the user's own item know of one another.
    struct shared_item {
        std::size_t owners = 0;
        bool is_taken = false; // by a put that waits, or that has succeeded
    };

    void note_taken() noexcept {
        if (shared_) shared_->is_taken = !this->is_over() || this->why() == wake::done;
    }
    bool fits() const noexcept override { return !this->state_->is_full(); }
    void carry_out() override {
        this->state_->push(item_ ? *item_ : *copy_);
        item_ = nullptr;
        copy_.reset();
    }
    void leave() noexcept override {
        note_taken();
        base::leave();
    }

    T *item_ = nullptr;
    mutable counted<shared_item> shared_; // null until it is copied
    std::optional<T> copy_;
    // Only a put of a copy sets it, so that the others need no T that can be copied.
    void (*copy_again_)(const T &, std::optional<T> &) = nullptr;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
