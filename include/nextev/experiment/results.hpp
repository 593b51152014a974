/// \file
/// The figures of an experiment's replications.
#pragma once

#include "detail/text.hpp"
#include "replication.hpp"

namespace nextev {
NEXTEV_DETAIL_BEGIN_THROWS

/// A table with a row for each replication, and a column for each name that was recorded. Means and
/// intervals skip missing values. A name that no replication has recorded is refused.
class results {
public:
    /// Makes the results of no replications.
    results() = default;

    /// Counts the replications.
    std::size_t size() const noexcept { return rows_; }
    /// Gives the names, in the order in which they were first recorded.
    std::vector<std::string> names() const {
        std::vector<std::string> all;
        for (const column &it : columns_) all.push_back(it.name);
        return all;
    }
    /// Gives one value for each replication, in order. A missing one is NaN.
    const std::vector<double> &values(std::string_view name) const & {
        static const std::vector<double> none;
        const column *const it = find(name);
        return it ? it->values : none;
    }
    /// Does the same for results that are about to go.
    std::vector<double> values(std::string_view name) const && { return values(name); }
    /// Gives the mean, which is NaN if every value is missing.
    double mean(std::string_view name) const {
        const column *const it = find(name);
        return it ? it->present.stats().mean : missing;
    }
    /// Gives half the width of the mean's confidence interval, as tally::independent_half_width
    /// does. It is NaN below two values, and for a level that is not between 0 and 1.
    double half_width(std::string_view name, double level = 0.95) const {
        const column *const it = find(name);
        return it ? it->present.independent_half_width(level) : missing;
    }

    /// Gives these figures minus the other's, replication by replication, for the names that both
    /// have. Where either value is missing, so is the difference. It is refused unless both have
    /// the same replications.
    results operator-(const results &other) const {
        const bool is_paired = size() == other.size() && (size() == 0 || first_ == other.first_);
        if (!is_paired) {
            detail::fail_because(NEXTEV_INVALID_ARGUMENT,
                                 "a difference needs the same replications on both sides, not ",
                                 range(), " and ", other.range());
            return {};
        }
        results difference(first_);
        difference.rows_ = size();
        for (const column &own : columns_) {
            if (other.places_.count(own.name) == 0) continue;
            const std::vector<double> &others = other.values(own.name);
            column &it = difference.add_column(own.name);
            for (std::size_t row = 0; row < size(); row++) {
                const double value = own.values[row] - others[row];
                if (!detail::accepts_figure(own.name, value) || !it.add(value)) return {};
            }
        }
        return difference;
    }

    /// Gives a table with a row for each name: the number of values, their mean, half the width of
    /// its 95% interval, and the extremes. The text is for people to read, and may change.
    std::string report(std::string_view title) const {
        const auto text = [](double number) {
            return detail::is_nan(number) ? "-" : detail::with_digits(number, 6);
        };
        std::vector<std::vector<std::string>> rows = {
            {detail::on_one_line(std::string(title)), "n", "mean", "+-95%", "min", "max"}};
        for (const column &it : columns_) {
            const summary stats = it.present.stats();
            rows.push_back({detail::on_one_line(it.name), std::to_string(stats.count),
                            text(stats.mean), text(it.present.independent_half_width(0.95)),
                            text(stats.min), text(stats.max)});
        }
        return detail::in_columns(rows);
    }

    /// Writes the table as CSV, after RFC 4180. The first column is `replication`. Numbers read
    /// back exactly, and a missing one is empty. A name that a spreadsheet would take for a formula
    /// gets an apostrophe before it. Open a file as binary, since the lines end in CR LF already.
    std::ostream &write_csv(std::ostream &out) const {
        std::string line = "replication";
        const auto end_line = [&] {
            line += "\r\n";
            out.write(line.data(), std::streamsize(line.size()));
        };
        for (const column &it : columns_) line += ',' + detail::csv_field(it.name);
        end_line();
        for (std::size_t row = 0; row < size(); row++) {
            line = std::to_string(first_ + row);
            for (const column &it : columns_) {
                line += ',';
                if (!detail::is_nan(it.values[row]))
                    line += detail::with_digits(it.values[row], 17);
            }
            end_line();
        }
        return out;
    }

private:
    friend class detail::experiment;

    static constexpr double missing = std::numeric_limits<double>::quiet_NaN();

    struct column {
        std::string name;
        std::vector<double> values;
        tally present; // those that are not missing

        explicit column(const std::string &its_name) : name(its_name) {}
        column(const column &other) : name(other.name), values(other.values) {
            present.merge(other.present);
        }
        column(column &&) noexcept = default;
        column &operator=(column other) noexcept {
            name.swap(other.name);
            values.swap(other.values);
            std::swap(present, other.present);
            return *this;
        }

        bool add(double value) {
            values.push_back(value);
            return detail::is_nan(value) ||
                   detail::check(nextev_tally_add(present.native_handle(), value));
        }
    };

    explicit results(std::uint64_t first) : first_(first) {}

    std::string range() const {
        return std::to_string(size()) + " from number " + std::to_string(first_);
    }
    const column *find(std::string_view name) const {
        const auto place = places_.find(name);
        if (place != places_.end()) return &columns_[place->second];
        detail::fail_because(NEXTEV_NOT_FOUND, "no replication has recorded \"", name, "\"");
        return nullptr;
    }
    column &add_column(const std::string &name) {
        places_.emplace(name, columns_.size());
        return columns_.emplace_back(name);
    }
    void add_row(const detail::figures &row) {
        for (const detail::figure &it : row) {
            if (places_.count(it.name) == 0) add_column(it.name).values.assign(rows_, missing);
            columns_[places_[it.name]].add(it.value);
        }
        rows_++;
        for (column &it : columns_) it.values.resize(rows_, missing);
    }

    std::uint64_t first_ = 0; // the number of the first replication
    std::size_t rows_ = 0;
    std::vector<column> columns_;
    std::map<std::string, std::size_t, std::less<>> places_; // among the columns
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev
