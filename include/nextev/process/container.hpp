/// \file
/// An amount that processes take from and add to.
#pragma once

#include "stock.hpp"

namespace nextev {

/// An amount of something, such as fuel, that stays between 0 and a capacity. An amount that is
/// negative, or above the capacity, is refused. nextev::basic_stock has the rest of the members.
template <class Time = std::int64_t>
class NEXTEV_DETAIL_THROWS container : public basic_stock<detail::shelf> {
public:
    /// Makes a container with a positive capacity, which may be infinite. It holds `at_first` now,
    /// and after each reset of the simulation.
    explicit container(simulation<Time> &source, double capacity = HUGE_VAL, double at_first = 0)
        : basic_stock(source, capacity, at_first) {}

    /// Waits until the amount is there, for at most `patience` if that is given, and takes it.
    detail::transfer get(double wanted, detail::patience<Time> patience = {}) const noexcept {
        return {shared(), false, wanted, patience};
    }
    /// Waits until there is room for the amount, for at most `patience` if that is given, and adds
    /// it.
    detail::transfer put(double added, detail::patience<Time> patience = {}) const noexcept {
        return {shared(), true, added, patience};
    }
    /// Gives the present amount.
    double value() const noexcept { return nextev_level_value(amount()); }
};

} // namespace nextev
