// A table whose rows are points is loaded whole, as only all its rows can tell their order, and which columns vary.
// Only a long recording is loaded a block at a time.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/name_index.hpp"
#include "io/series/tables/layout.hpp"
#include "io/series/times.hpp"

namespace sketchwarp {

using RowNumber = std::uint32_t;

struct Column {
    /// Keys are ids, labels and the names of channels.
    enum class Holds { numbers, keys, text, dates, times_of_day };

    std::string name;
    /// For messages.
    std::string title;
    ColumnRole role = ColumnRole::value;
    Holds holds = Holds::numbers;
    /// One a row; NaN for a gap. Keys and text are positions in `texts`, and dates are seconds.
    std::vector<double> values{};
    NameIndex texts{};
    /// Why it cannot be used as numbers or times, with the line; empty if it can.
    std::string fault{};
    /// Whether its dates can be read in two ways that matter.
    bool is_ambiguous = false;
    /// Whether they can be read in two ways at all, and the way that was taken.
    bool has_two_readings = false;
    std::optional<DateOrder> date_order{};
    /// Whether its numbers were made seconds since 1970, from a year and what follows it.
    bool is_joined_date = false;
    /// The table's columns that it was made of.
    Positions sources{};

    const std::string& key_at(std::size_t row) const { return texts.names()[static_cast<std::size_t>(values[row])]; }
};

struct LoadedTable {
    std::vector<Column> all;
    /// Of each row.
    std::vector<std::uint32_t> lines;
};

/// Stops once it has `enough_rows`, and can then be called again for more.
LoadedTable load_columns(SeriesTable& table, const Layout& layout, const ReadOptions& options,
                         std::size_t enough_rows = SIZE_MAX);

/// The rows of a table in groups, such as its series.
class RowGroups {
public:
    /// Rows with the same value in each of the keys form a group. Groups come in the order of their first rows.
    RowGroups(std::size_t rows, const std::vector<const Column*>& keys);

    std::size_t size() const { return starts_.size() - 1; }
    std::span<RowNumber> operator[](std::size_t group) {
        return {&rows_[starts_[group]], starts_[group + 1] - starts_[group]};
    }
    std::span<const RowNumber> operator[](std::size_t group) const {
        return {&rows_[starts_[group]], starts_[group + 1] - starts_[group]};
    }

    /// Calls `visit(before, after)` with the values of each two successive rows of a group, passing over gaps.
    template <class Visit>
    void for_each_step(std::span<const double> values, const Visit& visit) const {
        for (std::size_t group = 0; group < size(); ++group) {
            const double* before = nullptr;
            for (const RowNumber row : (*this)[group]) {
                if (std::isnan(values[row])) continue;
                if (before != nullptr) visit(*before, values[row]);
                before = &values[row];
            }
        }
    }

    /// Whether some group has two values.
    bool vary(std::span<const double> values) const;

private:
    std::vector<RowNumber> rows_;
    std::vector<std::size_t> starts_;
};

}  // namespace sketchwarp
