/// \file
/// What becomes of a call that is refused.
#pragma once

#include "../nextev.h"
#include "detail/config.hpp"

#include <atomic>
#include <stdexcept>

/// The C++ classes of nextev.
namespace nextev {

/// A refused call, which has changed nothing.
class error : public std::runtime_error {
public:
    /// Makes an error whose `what()` is the message of this status.
    explicit error(nextev_status status)
        : std::runtime_error(nextev_status_message(status)), status_(status) {}
    /// Says why the call was refused.
    nextev_status status() const noexcept { return status_; }

private:
    nextev_status status_;
};

/// A function that is told of a refusal. If it returns, so does the refused call, with `token{}`,
/// false, `std::nullopt`, outcome::stopped or zeros.
using refusal_handler = void (*)(nextev_status);

namespace detail {

// One for the whole program, whether a file has exceptions or not.
inline std::atomic<refusal_handler> handler{nullptr};

NEXTEV_DETAIL_BEGIN_THROWS

NEXTEV_DETAIL_COLD inline void fail(nextev_status status) {
    if (const refusal_handler present = handler) {
        present(status);
        return;
    }
#ifdef NEXTEV_DETAIL_EXCEPTIONS
    throw error(status);
#endif
}

NEXTEV_DETAIL_END_THROWS

} // namespace detail

/// Sends the whole program's refusals to `handler` instead of throwing, and returns the handler
/// that was set before. In a file that is compiled without exceptions, and with no handler, a
/// refused call just returns.
inline refusal_handler set_refusal_handler(refusal_handler handler) noexcept {
    return detail::handler.exchange(handler);
}

} // namespace nextev
