/// \file
/// One run of an experiment's model.
#pragma once

#include "../random.hpp"

#include <map>
#include <set>

namespace nextev {

namespace detail {

struct figure {
    std::string name;
    double value;
};
// In the order in which they were recorded.
using figures = std::vector<figure>;

struct refusing_stream {
    refusing_stream() noexcept {}
    random_stream stream;
};

NEXTEV_DETAIL_BEGIN_THROWS
class experiment;

inline bool accepts_figure(std::string_view name, double value) {
    if (is_finite(value) || is_nan(value)) return true;
    fail_because(NEXTEV_INVALID_ARGUMENT, "the figure \"", name, "\" is infinite");
    return false;
}
NEXTEV_DETAIL_END_THROWS

} // namespace detail

NEXTEV_DETAIL_BEGIN_THROWS

/// What nextev::replicate gives the model: its random streams, and a place for its figures.
class replication {
public:
    replication(const replication &) = delete;
    replication &operator=(const replication &) = delete;

    /// Gives the number of this replication.
    std::uint64_t number() const noexcept { return number_; }

    /// Gives the stream of the experiment's seed, this replication and this name. It lasts as long
    /// as the replication, and the same name gives the same object. Two names that have one
    /// checksum would have the same numbers, so the second is refused.
    random_stream &stream(std::string_view name) {
        const std::uint32_t purpose = detail::purpose_of(name);
        auto known = streams_.find(purpose);
        if (known == streams_.end()) {
            named_stream made{std::string(name), random_stream(seed_, number_, purpose)};
            known = streams_.emplace(purpose, std::move(made)).first;
        }
        if (known->second.name == name) return known->second.stream;
        detail::fail_because(NEXTEV_DUPLICATE, "the streams \"", known->second.name, "\" and \"",
                             name, "\" would have the same numbers: rename one");
        return refusing_.stream;
    }

    /// Records one figure, such as a mean wait. NaN is a missing value, as is a name that this
    /// replication leaves out. It refuses an infinity, and a name that it has recorded already.
    void record(std::string_view name, double value) {
        if (!detail::accepts_figure(name, value)) return;
        if (!recorded_.emplace(name).second)
            detail::fail_because(NEXTEV_DUPLICATE, "the figure \"", name, "\" is recorded already");
        else
            figures_.push_back({std::string(name), value});
    }

private:
    friend class detail::experiment;

    struct named_stream {
        std::string name;
        random_stream stream;
    };

    replication(std::uint64_t seed, std::uint64_t its_number) : seed_(seed), number_(its_number) {}

    std::uint64_t seed_;
    std::uint64_t number_;
    std::map<std::uint32_t, named_stream> streams_; // by purpose
    detail::refusing_stream refusing_;              // for a refusal that does not throw
    std::set<std::string> recorded_;
    detail::figures figures_;
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev
