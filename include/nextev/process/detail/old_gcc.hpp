// Noticing a coroutine that GCC 12 or older has miscompiled.
//
// In one that has a co_await in a condition and no local variable, the conditions' variables come
// first in the frame. Its handle then points past the frame's start, and resuming it does nothing.
#pragma once

#include "../../detail/explained.hpp"

#include <coroutine>
#include <cstdint>

namespace nextev::detail {

#ifdef NEXTEV_DETAIL_OLD_GCC
inline thread_local std::uintptr_t newest_frame = 0;
inline thread_local std::size_t size_of_newest_frame = 0;
#endif

inline void note_new_frame([[maybe_unused]] void *memory,
                           [[maybe_unused]] std::size_t size) noexcept {
#ifdef NEXTEV_DETAIL_OLD_GCC
    newest_frame = std::uintptr_t(memory);
    size_of_newest_frame = size;
#endif
}

NEXTEV_DETAIL_BEGIN_THROWS

// Refuses the call of a miscompiled coroutine, and says whether it is sound.
inline bool check_new_frame([[maybe_unused]] std::coroutine_handle<> handle) {
#ifdef NEXTEV_DETAIL_OLD_GCC
    const std::uintptr_t offset = std::uintptr_t(handle.address()) - newest_frame;
    if (offset > 0 && offset < size_of_newest_frame) {
        fail_because(
            NEXTEV_INVALID_ARGUMENT,
            "GCC has miscompiled a process that has a co_await in a condition and no local "
            "variable: give the result of the co_await a name, or use GCC 13 or later");
        return false;
    }
#endif
    return true;
}

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
