/// \file
/// Streams of random numbers, for C++17. nextev.hpp does not include this header.
#pragma once

#include "../nextev.hpp"
#include "detail/explained.hpp"

#include <initializer_list>
#include <iterator>
#include <string_view>

namespace nextev {

namespace detail {

// These look at the bits, since -ffast-math takes every number to be finite.
inline std::uint64_t magnitude_bits(double value) noexcept {
    std::uint64_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    return bits << 1 >> 1;
}
inline constexpr std::uint64_t infinity_bits = std::uint64_t(0x7FF) << 52;
inline bool is_finite(double value) noexcept { return magnitude_bits(value) < infinity_bits; }
inline bool is_nan(double value) noexcept { return magnitude_bits(value) > infinity_bits; }

inline std::uint32_t purpose_of(std::string_view name) noexcept {
    return nextev_checksum(name.data(), name.size());
}

struct refusing_stream;

} // namespace detail

/// A stream of random numbers, which is fixed by a seed, a replication and a purpose.
///
/// Streams that differ in any of the three are independent. Give each source of chance in a model
/// its own purpose, so that two scenarios meet the same customers. The same calls give the same
/// values on every platform, in every language and in every later release. It also suits `<random>`
/// and `std::shuffle`, but what they make of its bits differs between standard libraries.
///
/// A parameter that is out of the range that nextev.h states is refused, and leaves the stream as
/// it was. If the refusal does not throw, the answer is NaN, or -1 for a whole number.
class random_stream {
    using word = detail::count<std::uint64_t>;

public:
    /// The type of bits(), for `<random>`.
    using result_type = std::uint64_t;

    /// Makes the stream of these three numbers.
    NEXTEV_DETAIL_THROWS random_stream(word seed, word replication, word purpose) {
        const bool fits = seed.fits && replication.fits && purpose.fits;
        random_ = detail::own(
            fits ? nextev_random_new(seed.value, replication.value, purpose.value) : nullptr, fits);
    }
    /// Makes the stream whose purpose is the nextev_checksum of this name.
    template <class Name, class = std::enable_if_t<std::is_convertible_v<Name, std::string_view>>>
    NEXTEV_DETAIL_THROWS random_stream(word seed, word replication, const Name &name)
        : random_stream(seed, replication, detail::purpose_of(name)) {}

    /// Gives the handle for the C API.
    nextev_random *native_handle() const noexcept { return random_.get(); }

    /// Gives 64 random bits.
    NEXTEV_DETAIL_THROWS result_type bits() {
        if (!random_) refuse("bits");
        return nextev_random_bits(native_handle());
    }
    /// Does as bits(), for `<random>`.
    NEXTEV_DETAIL_THROWS result_type operator()() { return bits(); }
    /// \cond
    // The brackets are for <windows.h>, whose min and max are macros.
    static constexpr result_type(min)() noexcept { return 0; }
    static constexpr result_type(max)() noexcept { return UINT64_MAX; }
    /// \endcond

    /// Gives a value from `low` up to, but never, `high`. It is `low` if they are equal.
    NEXTEV_DETAIL_THROWS double uniform(double low, double high) {
        return checked("uniform", nextev_random_uniform(native_handle(), low, high));
    }
    /// Gives an exponential value. It takes the mean, and not the rate.
    NEXTEV_DETAIL_THROWS double exponential(double mean) {
        return checked("exponential", nextev_random_exponential(native_handle(), mean));
    }
    /// Gives a normal value, which may be negative.
    NEXTEV_DETAIL_THROWS double normal(double mean, double deviation) {
        return checked("normal", nextev_random_normal(native_handle(), mean, deviation));
    }
    /// Gives a lognormal value. The mean and the deviation are those of the values, and not of
    /// their logarithms.
    NEXTEV_DETAIL_THROWS double lognormal(double mean, double deviation) {
        return checked("lognormal", nextev_random_lognormal(native_handle(), mean, deviation));
    }
    /// Gives a gamma value, whose mean is `shape * scale`. A whole shape makes it Erlang's.
    NEXTEV_DETAIL_THROWS double gamma(double shape, double scale) {
        return checked("gamma", nextev_random_gamma(native_handle(), shape, scale));
    }
    /// Gives a Weibull value.
    NEXTEV_DETAIL_THROWS double weibull(double shape, double scale) {
        return checked("weibull", nextev_random_weibull(native_handle(), shape, scale));
    }
    /// Gives a beta value, from 0 to 1, whose mean is `a / (a + b)`.
    NEXTEV_DETAIL_THROWS double beta(double a, double b) {
        return checked("beta", nextev_random_beta(native_handle(), a, b));
    }
    /// Gives a value from `low` to `high`, of which `mode` is the likeliest.
    NEXTEV_DETAIL_THROWS double triangular(double low, double mode, double high) {
        return checked("triangular", nextev_random_triangular(native_handle(), low, mode, high));
    }
    /// Gives a Poisson count.
    NEXTEV_DETAIL_THROWS std::int64_t poisson(double mean) {
        return checked("poisson", nextev_random_poisson(native_handle(), mean));
    }
    /// Gives one of 0 to `count - 1`, all equally likely.
    NEXTEV_DETAIL_THROWS std::int64_t below(detail::number<std::int64_t> count) {
        return checked("below", nextev_random_below(native_handle(), count.fits ? count.value : 0));
    }
    /// Gives an index, which is as likely as its weight.
    NEXTEV_DETAIL_THROWS std::int64_t choice(const double *weights, std::size_t count) {
        return checked("choice", nextev_random_choice(native_handle(), weights, count));
    }
    /// Does the same with the doubles of an array or a vector, or with a list in braces.
    template <class Weights = std::initializer_list<double>>
    NEXTEV_DETAIL_THROWS std::int64_t choice(const Weights &weights) {
        return choice(std::data(weights), std::size(weights));
    }

    /// Writes where the stream stands to a binary stream, whose state then tells whether that
    /// worked.
    NEXTEV_DETAIL_THROWS std::ostream &save(std::ostream &out) const {
        return detail::write_state(out, nextev_random_save, native_handle());
    }
    /// Goes on from where a saved stream stood.
    NEXTEV_DETAIL_THROWS bool load(std::istream &in) {
        return detail::load_state(in, nextev_random_load, native_handle());
    }

private:
    friend struct detail::refusing_stream;
    random_stream() = default;

    NEXTEV_DETAIL_THROWS double checked(const char *method, double value) const {
        if (!detail::is_finite(value)) refuse(method);
        return value;
    }
    NEXTEV_DETAIL_THROWS std::int64_t checked(const char *method, std::int64_t value) const {
        if (value < 0) refuse(method);
        return value;
    }
    NEXTEV_DETAIL_THROWS void refuse(const char *method) const {
        detail::fail_because(NEXTEV_INVALID_ARGUMENT, "random_stream::", method,
                             random_ ? ": a parameter is out of the range that nextev.h states"
                                     : ": the stream has been moved from");
    }

    detail::handle<nextev_random> random_;
};

} // namespace nextev
