/// \file
/// What came of a get from a store.
#pragma once

#include "wake.hpp"

#include <optional>
#include <utility>

namespace nextev {

/// What a get from a store gives: an item, or none, and why the wait ended.
template <class T> class received : public std::optional<T> {
public:
    /// Makes one with no item.
    received() = default;
    /// Makes one with this item, if any, and this reason.
    received(std::optional<T> &&item, wake reason)
        : std::optional<T>(std::move(item)), why_(reason) {}
    /// Says why the wait ended. There is an item if it was wake::done.
    wake why() const noexcept { return why_; }

private:
    wake why_ = wake::refused;
};

} // namespace nextev
