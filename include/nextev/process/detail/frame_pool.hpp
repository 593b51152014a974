// Memory for processes and the frames of their coroutines. Customers come and go all the time, so
// each thread keeps a few blocks of each size for the next ones.
#pragma once

#include "../../detail/config.hpp"

#include <cstddef>
#include <new>
#include <utility>

namespace nextev::detail {

class frame_pool {
public:
    static void *allocate(std::size_t size) {
        if (!is_kept(size)) return ::operator new(size);
        stack &spare = stacks_[index_of(size)];
        if (!spare.top) return allocate_new(index_of(size));
        spare.room++;
        return std::exchange(spare.top, spare.top->below);
    }
    static void release(void *memory, std::size_t size) noexcept {
        if (!is_kept(size) || stacks_[index_of(size)].room == 0) {
            ::operator delete(memory);
            return;
        }
        stack &spare = stacks_[index_of(size)];
        spare.room--;
        spare.top = ::new (memory) block{spare.top};
    }

private:
    // Sizes are rounded to those that glibc's malloc would take anyway.
    static constexpr std::size_t step = 16;
    static constexpr std::size_t largest = 1024 + step / 2;
    static constexpr std::size_t sizes = largest / step + 1;
    // So a thread keeps about 1 MB at most.
    static constexpr std::size_t most_of_a_size = 32;

    struct block {
        block *below;
    };
    struct stack {
        block *top;
        std::size_t room;
    };

    // The stacks have room only while this lives, since frames may still be released after it.
    struct lifetime {
        lifetime() noexcept {
            for (stack &it : stacks_) it.room = most_of_a_size;
        }
        ~lifetime() {
            for (stack &it : stacks_) {
                while (it.top) ::operator delete(std::exchange(it.top, it.top->below));
                it.room = 0;
            }
        }
    };

    static constexpr bool is_kept([[maybe_unused]] std::size_t size) noexcept {
#ifdef __MINGW32__
        // Its thread-local storage is slow, and may be freed before its destructors have run.
        return false;
#else
        return size <= largest;
#endif
    }
    static constexpr std::size_t index_of(std::size_t size) noexcept {
        return (size + step / 2 - 1) / step;
    }
    NEXTEV_DETAIL_NOINLINE static void *allocate_new(std::size_t index) {
        // A sanitizer must see each frame freed.
#ifndef NEXTEV_DETAIL_SANITIZED
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wexit-time-destructors"
#endif
        static thread_local const lifetime alive;
#ifdef __clang__
#pragma clang diagnostic pop
#endif
#endif
        const std::size_t size = index * step + step / 2;
        return ::operator new(size);
    }

    static inline thread_local stack stacks_[sizes] = {};
};

} // namespace nextev::detail
