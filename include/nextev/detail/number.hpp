// Parameters that know whether the number they were given fits.
#pragma once

#include "../../nextev.h"

#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

namespace nextev::detail {

// The arithmetic type that a class converts to by itself, or else `T`.
template <class U, class T, class = void> struct plain { using type = T; };
template <class U, class T>
struct plain<U, T, std::enable_if_t<std::is_arithmetic_v<decltype(+std::declval<U>())>>> {
    using type = decltype(+std::declval<U>());
};

// Takes whatever converts to a `T`. With `wraps`, so does an integer out of range, such as -1 for
// the greatest count.
template <class T, bool wraps = false> struct number {
    T value{};
    bool fits = true;
    bool rounded_up = false; // a negative fraction was cut off

    number() = default;

    template <class U, std::enable_if_t<std::is_arithmetic_v<U>, int> = 0> number(U given) {
        // The brackets below are for <windows.h>, whose min and max are macros.
        using limits = std::numeric_limits<T>;
        if constexpr (std::is_integral_v<T> && std::is_floating_point_v<U>) {
#ifdef NEXTEV_STRICT
            static_assert(
                std::is_integral_v<U>,
                "NEXTEV_STRICT: a floating-point number would lose its fraction here. Ticks, "
                "a calendar's priorities and counts are integers: cast it, or use double times.");
#endif
            fits = given >= U((limits::min)()) && given < U((limits::max)() / 2 + 1) * 2;
            value = fits ? T(given) : 0;
            rounded_up = fits && U(value) > given;
        } else {
            value = T(given);
            if constexpr (std::is_integral_v<T> && !wraps)
                fits = U(value) == given && is_negative(value) == is_negative(given);
        }
    }

    template <class U, class Bare = std::decay_t<U>,
              std::enable_if_t<!std::is_arithmetic_v<Bare> && !std::is_same_v<Bare, number> &&
                                   std::is_convertible_v<U, T>,
                               int> = 0>
    number(U &&given) : number(convert<typename plain<U, T>::type>(std::forward<U>(given))) {}

    // As a time or a delay. One that does not fit becomes one that the library refuses, and a
    // negative fraction stays negative.
    T time() const noexcept {
        if constexpr (std::is_integral_v<T>)
            return fits ? value - rounded_up : NEXTEV_NO_TIME;
        else
            return value;
    }

private:
    template <class U> static U convert(U given) { return given; }
    template <class U> static bool is_negative(U given) { return given < U(1) && given != U(0); }
};

using priority = number<std::int64_t>;
template <class T> using count = number<T, true>;

} // namespace nextev::detail
