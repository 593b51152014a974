/// \file
/// What came of a use of servers.
#pragma once

#include "wake.hpp"

#include <cstdint>

namespace nextev {

namespace detail {
struct use_results;
}

/// What servers::use gives.
template <class Time = std::int64_t> class use_result {
public:
    /// Makes the result of a use that was refused.
    use_result() = default;

    /// Says whether all the work was done.
    explicit operator bool() const noexcept { return why_ == wake::done; }
    /// Says why the use ended.
    wake why() const noexcept { return why_; }
    /// Gives all its time in line, before it was first served and after each eviction.
    Time waited() const noexcept { return waited_; }
    /// Gives the work that remains, which is 0 if it is done.
    Time left() const noexcept { return left_; }

private:
    friend struct detail::use_results;

    wake why_ = wake::refused;
    Time waited_ = 0;
    Time left_ = 0;
};

namespace detail {

struct use_results {
    template <class Time> static use_result<Time> make(wake why, Time waited, Time left) noexcept {
        use_result<Time> it;
        it.why_ = why;
        it.waited_ = waited;
        it.left_ = left;
        return it;
    }
};

} // namespace detail

} // namespace nextev
