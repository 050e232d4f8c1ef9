// A sweep of searches as a table of data sets by methods, and its ranking. docs/summaries.md states the rules.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "results/ranks.hpp"
#include "results/sweep.hpp"

namespace sketchwarp::results {

struct Summary {
    std::string experiment;
    std::string sweep;
    /// "error_rate" or "seconds".
    std::string measure;
    /// Both in the order of the config.
    Names data_sets{};
    Names methods{};
    /// `values[method][data set]`, the mean over resamples and seeds. NaN if the method lacks one that another has.
    std::vector<std::vector<double>> values{};
    /// The methods that have some value, and the data sets on which they all have one.
    std::vector<std::size_t> ranked_methods{};
    std::vector<std::size_t> ranked_sets{};
    /// Of those, so its methods are positions in `ranked_methods`. Empty unless there are two or more of each.
    Ranking ranking{};

    bool is_time() const { return measure == "seconds"; }
    // These take a method as `ranking` has it, and cover the ranked data sets.
    const std::string& name(std::size_t method) const { return methods[ranked_methods[method]]; }
    std::vector<double> ranked_values(std::size_t method) const;
    /// Geometric for a time.
    double mean(std::size_t method) const;
    /// The geometric mean of the speed-ups over the first ranked method.
    double speed_up(std::size_t method) const { return mean(0) / mean(method); }
};

/// One of the error rate, if that differs among the methods, and one of the time. None unless the sweep is of searches
/// and has two or more data sets and methods.
std::vector<Summary> summarise(const MeasuredSweep& sweep);

/// Writes summary-values.csv, summary-ranks.csv and summary-pairs.csv, if there are any summaries.
void write_summaries(const std::filesystem::path& folder, std::span<const Summary> summaries);

}  // namespace sketchwarp::results
