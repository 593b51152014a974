/// \file
/// Experiments, for C++17: replications of a model on all cores, and a table of their figures.
/// nextev.hpp does not include this header. It uses `std::thread`, so build with `-pthread`.
#pragma once

#include "experiment/detail/workers.hpp"
#include "experiment/results.hpp"

namespace nextev {

namespace detail {

// An option that reads as a std::uint64_t and takes any number, since braces refuse to narrow an
// int. With `wraps` it takes a negative one too.
template <bool wraps> class whole_option {
public:
    template <class U, std::enable_if_t<std::is_convertible_v<U, std::uint64_t>, int> = 0>
    whole_option(const U &given) : given_(given) {}
    operator std::uint64_t() const noexcept { return given_.value; }
    bool fits() const noexcept { return given_.fits; }

private:
    number<std::uint64_t, wraps> given_;
};

} // namespace detail

NEXTEV_DETAIL_BEGIN_THROWS

/// The options of nextev::replicate, such as `{.count = 100, .seed = 7}`. A fraction is cut off.
struct experiment_options {
    /// How many replications to run, unless `go_on` ends the experiment sooner.
    detail::whole_option<false> count = 10;
    /// The number of the first replication, so that machines or MPI ranks can each take a range.
    detail::whole_option<false> first = 0;
    /// The seed of every stream.
    detail::whole_option<true> seed = 0;
    /// How many threads to use at most. 0 is one for each core, and 1 is the caller's own.
    detail::whole_option<false> threads = 0;
    /// It is called on the caller's thread with the results of the first replication, then with
    /// those of the first two, and so on. If it gives false, the experiment ends with just those.
    std::function<bool(const results &)> go_on = {};
};

NEXTEV_DETAIL_END_THROWS

namespace detail {
NEXTEV_DETAIL_BEGIN_THROWS

class experiment {
public:
    template <class Model> static results run(const experiment_options options, Model &model) {
        if (const char *const name = out_of_range(options)) {
            fail_because(NEXTEV_INVALID_ARGUMENT, "the option ", name, " is out of range");
            return {};
        }
        const auto run_one = [&options, &model](std::uint64_t index) {
            replication it(options.seed, options.first + index);
            model(it);
            return std::move(it.figures_);
        };
        results so_far(options.first);
        workers crew(run_one, options.count, threads_for(options), bool(options.go_on));
        while (so_far.size() < options.count) {
            so_far.add_row(crew.next());
            if (options.go_on && !options.go_on(so_far)) break;
        }
        return so_far;
    }

private:
    // Gives null if every option is in range.
    static const char *out_of_range(const experiment_options &it) noexcept {
        if (!it.count.fits()) return "count";
        if (!it.first.fits()) return "first";
        if (!it.seed.fits()) return "seed";
        if (!it.threads.fits()) return "threads";
        if (it.count != 0u && it.count - 1u > UINT64_MAX - it.first) return "first + count";
        return nullptr;
    }
    static std::size_t threads_for(const experiment_options &it) noexcept {
        // Without exceptions, a thread that the system refuses would end the program.
        constexpr std::uint64_t most_beyond_cores = 256;
        const std::uint64_t cores = std::thread::hardware_concurrency();
        const std::uint64_t wanted = it.threads == 0u ? cores : std::uint64_t(it.threads);
        return std::size_t(
            (std::min)({wanted, std::uint64_t(it.count), cores + most_beyond_cores}));
    }
};

NEXTEV_DETAIL_END_THROWS
} // namespace detail

NEXTEV_DETAIL_BEGIN_THROWS

/// Calls `model` with a nextev::replication for each number of the options, and gives the figures
/// that they recorded.
///
/// The calls run on several threads at once, so each must build a model of its own, and they must
/// share nothing that changes. The results are then the same to the last bit on any number of
/// threads. If replications throw, the exception of the one with the lowest number comes out, once
/// all have stopped. When `go_on` ends the experiment, later replications may have run already.
/// They are discarded, and so are their exceptions.
///
/// Without exceptions, give nextev::set_refusal_handler a handler that any thread may call.
/// Otherwise a refused draw or figure leaves only a missing value.
template <class Model> results replicate(const experiment_options &options, Model &&model) {
    static_assert(std::is_invocable_v<Model &, replication &>,
                  "a model is callable with a nextev::replication &");
    return detail::experiment::run(options, model);
}

NEXTEV_DETAIL_END_THROWS
} // namespace nextev
