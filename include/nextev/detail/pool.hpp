// Where closures and values wait.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace nextev::detail {

// Homes of one cache line each for values that are not words, reused so that a steady run allocates
// nothing.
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
        void *const place = home.bytes;
        if constexpr (fits<T>)
            ::new (place) T(std::forward<Value>(value));
        else
            ::new (place) box<T> *(new box<T>{T(std::forward<Value>(value))});
        home.destroy = [](cell &it) {
            if constexpr (fits<T>)
                get<T>(&it).~T();
            else
                delete *std::launder(reinterpret_cast<box<T> **>(it.bytes));
        };
        return std::exchange(undo.home, nullptr);
    }

    template <class T> static T &get(void *home) {
        unsigned char *bytes = static_cast<cell *>(home)->bytes;
        if constexpr (fits<T>)
            return *std::launder(reinterpret_cast<T *>(bytes));
        else
            return (*std::launder(reinterpret_cast<box<T> **>(bytes)))->value;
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

    bool owns(const void *home) const noexcept {
        for (std::size_t block = 0; block < blocks_.size(); block++) {
            const auto offset = std::uintptr_t(home) - std::uintptr_t(blocks_[block].get());
            if (offset < block_size(block) * sizeof(line)) return true;
        }
        return false;
    }

private:
    // So that a class's own operator new, which may want arguments or be deleted, is left alone.
    template <class T> struct box { T value; };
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

} // namespace nextev::detail
