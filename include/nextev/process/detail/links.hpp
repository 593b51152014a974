// Lists and shared ownership that allocate nothing, and need no atomic instruction.
#pragma once

#include "../../detail/config.hpp"

#include <utility>

namespace nextev::detail {

// A place in a ring. `Tag` tells apart the rings that one object is in. A copy is in none.
template <class Tag> struct link {
    link *previous = this, *next = this;

    link() = default;
    link(const link &) noexcept {}
    link &operator=(const link &) = delete;
    ~link() { unlink(); }

    void unlink() noexcept {
        if (next != this) previous->next = next, next->previous = previous, previous = next = this;
    }
};

template <class T, class Tag = T> class ring {
public:
    bool empty() const noexcept { return head_.next == &head_; }
    T &front() const noexcept { return static_cast<T &>(*head_.next); }
    T &back() const noexcept { return static_cast<T &>(*head_.previous); }
    // Takes it out of the ring that it was in.
    void push_back(link<Tag> &it) noexcept {
        it.unlink();
        it.previous = head_.previous, it.next = &head_;
        head_.previous = head_.previous->next = &it;
    }
    // `visit` may take out the one that it is given.
    template <class F> void for_each(F visit) const {
        for (link<Tag> *it = head_.next; it != &head_;)
            visit(static_cast<T &>(*std::exchange(it, it->next)));
    }

private:
    link<Tag> head_;
};

// Shares an object that has a count called `owners`.
template <class T> class counted {
public:
    counted() = default;
    explicit counted(T *it) noexcept : it_(it) {
        if (it) it->owners++;
    }
    counted(const counted &other) noexcept : counted(other.it_) {}
    counted(counted &&other) noexcept : it_(std::exchange(other.it_, nullptr)) {}
    counted &operator=(counted other) noexcept { return std::swap(it_, other.it_), *this; }
    ~counted() {
        if (it_ && --it_->owners == 0) destroy(it_);
    }

    void forget() noexcept { it_ = nullptr; }
    T *get() const noexcept { return it_; }
    T *operator->() const noexcept { return it_; }
    explicit operator bool() const noexcept { return it_; }

private:
    NEXTEV_DETAIL_NOINLINE static void destroy(T *it) noexcept { delete it; }
    T *it_ = nullptr;
};

} // namespace nextev::detail
