// What becomes of a refusal.
#pragma once

#include "../nextev.h"

#include <atomic>
#include <stdexcept>

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define NEXTEV_DETAIL_EXCEPTIONS
#endif

namespace nextev {

// A refused call, which has changed nothing.
class error : public std::runtime_error {
public:
    // Its what() is the status's message.
    explicit error(nextev_status status)
        : std::runtime_error(nextev_status_message(status)), status_(status) {}
    // Why the call was refused.
    nextev_status status() const noexcept { return status_; }

private:
    nextev_status status_;
};

// Is told of a refusal. If it returns, so does the refused call: with token{}, false, std::nullopt,
// outcome::stopped or zeros.
using refusal_handler = void (*)(nextev_status);

namespace detail {

inline std::atomic<refusal_handler> handler{nullptr};

inline void fail(nextev_status status) {
    if (const refusal_handler present = handler) return present(status);
#ifdef NEXTEV_DETAIL_EXCEPTIONS
    throw error(status);
#endif
}

} // namespace detail

// Sends the whole program's refusals to `handler` instead of throwing, and returns the one before.
// Without exceptions and without a handler, a refused call just returns.
inline refusal_handler set_refusal_handler(refusal_handler handler) noexcept {
    return detail::handler.exchange(handler);
}

} // namespace nextev
