// Lists and shared ownership that allocate nothing, and need no atomic instruction.
#pragma once

#include "../../detail/calls.hpp"

#include <utility>

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

template <class T, class Tag = T> class ring;

// A place in a ring, which it leaves when it is destroyed. `Tag` tells apart the rings that one
// object is in.
template <class Tag> class link {
public:
    link() = default;
    link(const link &) = delete;
    ~link() { unlink(); }

    void unlink() noexcept {
        if (next_ == this) return;
        previous_->next_ = next_;
        next_->previous_ = previous_;
        previous_ = this;
        next_ = this;
    }

private:
    template <class T, class> friend class ring;

    link *previous_ = this;
    link *next_ = this;
};

template <class T, class Tag> class ring {
public:
    bool empty() const noexcept { return head_.next_ == &head_; }
    // These three give null where there is none.
    T *first() const noexcept { return item(head_.next_); }
    T *last() const noexcept { return item(head_.previous_); }
    T *after(const link<Tag> &it) const noexcept { return item(it.next_); }

    // Takes it out of the ring that it was in.
    void push_back(link<Tag> &it) noexcept {
        it.unlink();
        push_back_new(it);
    }
    // For one that is in no ring.
    void push_back_new(link<Tag> &it) noexcept {
        NEXTEV_DETAIL_ASSERT(it.next_ == &it);
        it.previous_ = head_.previous_;
        it.next_ = &head_;
        head_.previous_->next_ = &it;
        head_.previous_ = &it;
    }
    static void remove(link<Tag> &it) noexcept { it.unlink(); }
    void remove_first() noexcept { head_.next_->unlink(); }

private:
    T *item(link<Tag> *it) const noexcept { return it == &head_ ? nullptr : static_cast<T *>(it); }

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
    counted &operator=(counted other) noexcept {
        std::swap(it_, other.it_);
        return *this;
    }
    ~counted() {
        if (seldom(it_ && --it_->owners == 0)) destroy(it_);
    }

    // Takes on a share that was counted by hand.
    static counted adopt(T &it) noexcept {
        NEXTEV_DETAIL_ASSERT(it.owners > 0);
        counted share;
        share.it_ = &it;
        return share;
    }

    T *get() const noexcept { return it_; }
    T &operator*() const noexcept { return *it_; }
    T *operator->() const noexcept { return it_; }
    explicit operator bool() const noexcept { return it_; }

private:
    NEXTEV_DETAIL_NOINLINE static void destroy(T *it) noexcept { delete it; }

    T *it_ = nullptr;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
