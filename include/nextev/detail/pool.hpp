// Where closures and values wait.
#pragma once

#include "config.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace nextev::detail {

// Arrays of `Item` that grow in size and never move.
template <class Item, std::size_t first_size, std::size_t doublings> class blocks {
public:
    // Calls `visit` for each new item, the last first.
    template <class F> NEXTEV_DETAIL_THROWS void grow(F visit) {
        const std::size_t size = size_of(all_.size());
        all_.push_back(std::make_unique<Item[]>(size));
        for (std::size_t i = size; i-- > 0;) visit(all_.back()[i]);
    }
    template <class F> void for_each(F visit) noexcept {
        for (std::size_t block = 0; block < all_.size(); block++)
            for (std::size_t i = 0; i < size_of(block); i++) visit(all_[block][i]);
    }
    bool contain(const void *address) const noexcept {
        for (std::size_t block = 0; block < all_.size(); block++) {
            const auto offset = std::uintptr_t(address) - std::uintptr_t(all_[block].get());
            if (offset < size_of(block) * sizeof(Item)) return true;
        }
        return false;
    }

private:
    static std::size_t size_of(std::size_t block) {
        return first_size << (block < doublings ? block : doublings);
    }
    std::vector<std::unique_ptr<Item[]>> all_;
};

// Cells of one cache line each for values that are not words, reused so that a steady run allocates
// nothing.
class pool {
public:
    struct alignas(64) cell {
        // Null while the cell is free, or its value is in use and so must be left alone.
        void (*destroy)(cell &) = nullptr;
        pool *owner = nullptr;
        union {
            cell *next_free;
            alignas(std::max_align_t) unsigned char bytes[48];
        };
    };

    pool() = default;
    pool(const pool &) = delete;
    ~pool() { clear(); }

    // Set once the container has gone. Only values that were in use then are left.
    bool is_closed = false;

    template <class T, class Value> NEXTEV_DETAIL_THROWS void *put(Value &&value) {
        if (!free_) grow();
        cell &taken = *std::exchange(free_, free_->next_free);
        NEXTEV_DETAIL_ASSERT(!taken.destroy); // or the lease would destroy a value that has gone
        lease undo{&taken};
        void *const place = taken.bytes;
        if constexpr (fits<T>)
            ::new (place) T(std::forward<Value>(value));
        else
            ::new (place) box<T> *(new box<T>{T(std::forward<Value>(value))});
        taken.destroy = destroy<T>;
        return std::exchange(undo.address, nullptr);
    }

    static cell &at(void *address) noexcept { return *static_cast<cell *>(address); }

    template <class T> static T &get(void *address) noexcept {
        if constexpr (fits<T>)
            return *std::launder(reinterpret_cast<T *>(at(address).bytes));
        else
            return (*std::launder(reinterpret_cast<box<T> **>(at(address).bytes)))->value;
    }

    template <class T> static void destroy(cell &it) noexcept {
        if constexpr (fits<T>)
            get<T>(&it).~T();
        else
            delete *std::launder(reinterpret_cast<box<T> **>(it.bytes));
    }

    // Destroys a cell's value, if it has one, and frees the cell.
    static void release(cell &it) noexcept {
        if (it.destroy) std::exchange(it.destroy, nullptr)(it);
        it.next_free = std::exchange(it.owner->free_, &it);
    }

    // Releases a cell at the end of a scope.
    struct lease {
        void *address;
        ~lease() {
            if (address) release(at(address));
        }
    };

    // As a lease, and the value is in use until then.
    template <class T> class last_use {
    public:
        explicit last_use(void *address) noexcept : cell_(at(address)) { cell_.destroy = nullptr; }
        last_use(const last_use &) = delete;
        ~last_use() {
            destroy<T>(cell_);
            release(cell_);
        }
        T &operator*() const noexcept { return get<T>(&cell_); }

    private:
        cell &cell_;
    };

    // Destroys every value that is not in use. No destructor may put in another.
    void clear() noexcept {
        cells_.for_each([](cell &it) {
            if (it.destroy) release(it);
        });
    }

    bool owns(const void *address) const noexcept { return cells_.contain(address); }

private:
    // So that a class's own operator new, which may want arguments or be deleted, is left alone.
    template <class T> struct box { T value; };
    template <class T>
    static constexpr bool fits = sizeof(T) <= sizeof(cell::bytes) &&
                                 alignof(T) <= alignof(std::max_align_t);

    NEXTEV_DETAIL_THROWS NEXTEV_DETAIL_COLD void grow() {
        cells_.grow([this](cell &it) {
            it.owner = this;
            release(it);
        });
    }

    blocks<cell, 16, 12> cells_;
    cell *free_ = nullptr;
};

// Cells for closures of up to three words that need no destructor, such as [this, id]. They are
// half the size of the others, and quicker.
class plain_pool {
public:
    struct alignas(32) cell {
        union {
            cell *next_free;
            unsigned char bytes[24];
        };
        plain_pool *owner;
    };

    plain_pool() = default;
    plain_pool(const plain_pool &) = delete;

    bool has_free() const noexcept { return free_; }
    NEXTEV_DETAIL_THROWS cell *take() {
        if (!free_) grow();
        return std::exchange(free_, free_->next_free);
    }
    static void release(void *address) noexcept {
        cell *const it = static_cast<cell *>(address);
        it->next_free = std::exchange(it->owner->free_, it);
    }
    void clear() noexcept {
        free_ = nullptr;
        cells_.for_each([](cell &it) { release(&it); });
    }
    bool owns(const void *address) const noexcept { return cells_.contain(address); }

private:
    NEXTEV_DETAIL_THROWS NEXTEV_DETAIL_COLD void grow() {
        cells_.grow([this](cell &it) {
            it.owner = this;
            release(&it);
        });
    }

    blocks<cell, 16, 13> cells_;
    cell *free_ = nullptr;
};

} // namespace nextev::detail
