// Stored results, arranged for fits and figures.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "results/rows.hpp"

namespace sketchwarp::results {

/// Over the repetitions of a point. All NaN if none has the value.
struct Spread {
    double low;
    double median;
    double high;
};

/// One measured point.
struct Sample {
    /// Its rows of results.csv, one a repetition. There is at least one.
    Rows rows{};
    /// Its rows of details.csv.
    Rows details{};

    const std::string& text(std::string_view column) const { return rows.front().text(column); }
    Spread spread(std::string_view column) const;
    /// The median over the repetitions, or NaN.
    double number(std::string_view column) const { return spread(column).median; }
    /// The columns that hold what was measured, without those of the theory.
    Names measures() const;
    /// Whether the measure's theory is only a worst case.
    bool is_bounded(std::string_view measure) const;
};

/// Points that share some of their variables, such as those of one curve.
struct Group {
    /// From the shared variables, such as "simd, N = 1000".
    std::string name;
    std::vector<const Sample*> samples;
};

/// The points of one grid.
struct MeasuredSweep {
    std::string experiment{};
    std::string name{};
    std::string kind{};
    /// The columns that say what was asked for; the others are measures.
    Names variables{};
    /// The variables that tell its points apart, without those that follow from the ones before.
    Names varied{};
    std::vector<Sample> samples{};
    /// Its rows of fits.csv.
    Rows fits{};
    /// What a column is called on an axis, with its unit.
    std::map<std::string, std::string, std::less<>> labels{};

    /// The column's own name if it has no label.
    std::string label(std::string_view column) const;
    /// A name for one of its figures or tables.
    std::string file_name(std::string_view subject) const;

    bool varies(std::string_view variable) const;
    /// Whether any point has this column.
    bool has(std::string_view column) const;
    /// Whether some point gives this variable as a percentage.
    bool is_in_percent(std::string_view variable) const;
    /// The varied variables that are numbers at every point, and in one unit. A resample's number is only a name.
    Names varied_numbers() const;

    /// Groups in which only these variables differ, sorted by the first of them if it is a number.
    std::vector<Group> groups_across(const Names& free) const;
    /// The variables that are the same at every point.
    Row constants() const;
    /// The same sweep with only these of its points.
    MeasuredSweep subset(const std::vector<const Sample*>& kept) const;
};

/// The values of these variables, such as "simd, N = 1000".
std::string describe(const Row& row, const Names& variables);

/// The variables that tell the samples apart, without those that follow from the ones before.
Names distinguishing(const Names& variables, const std::vector<const Sample*>& samples);

/// Groups of the samples that agree in these variables, in order of first appearance.
std::vector<Group> group_by(const Names& variables, const std::vector<const Sample*>& samples);

std::vector<const Sample*> addresses(const std::vector<Sample>& samples);

/// From the rows of results.csv, whose variables are the columns between `point` and `repetition`, and of details.csv.
/// A sweep's samples are in the order of `point`, whenever they were measured.
std::vector<MeasuredSweep> arrange_sweeps(RowFile results, Rows details);

}  // namespace sketchwarp::results
