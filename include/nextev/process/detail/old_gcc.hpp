// Noticing a coroutine that GCC 12 or older has miscompiled.
//
// In one that has a co_await in a condition and no local variable, the condition's variable comes
// first in the frame. Its handle then points past the frame's start, and resuming it does nothing.
#pragma once

#include "../../error.hpp"

#include <coroutine>
#include <cstddef>

namespace nextev::detail {

class miscompiled : public error {
public:
    miscompiled() : error(NEXTEV_INVALID_ARGUMENT) {}
    const char *what() const noexcept override {
        return "GCC has miscompiled a process that has a co_await in a condition and no local "
               "variable: give the result of the co_await a name, or use GCC 13 or later";
    }
};

#ifdef NEXTEV_DETAIL_OLD_GCC
inline thread_local char *newest_frame = nullptr;
#endif

NEXTEV_DETAIL_BEGIN_THROWS

// A base of every promise.
struct frame_check {
#ifdef NEXTEV_DETAIL_OLD_GCC
    static void *operator new(std::size_t size) {
        newest_frame = static_cast<char *>(::operator new(size));
        return newest_frame;
    }
    static void operator delete(void *memory) noexcept { ::operator delete(memory); }

    // Refuses the call of a miscompiled coroutine, and says whether it is sound.
    static bool check_frame(std::coroutine_handle<> handle) {
        if (handle.address() != newest_frame + sizeof(void *)) return true;
#ifdef NEXTEV_DETAIL_EXCEPTIONS
        if (!handler.load()) throw miscompiled();
#endif
        fail(NEXTEV_INVALID_ARGUMENT);
        return false;
    }
#else
    static bool check_frame(std::coroutine_handle<>) noexcept { return true; }
#endif
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
