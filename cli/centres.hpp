// What `average` and `cluster` share: the series and their weights going in, and the centres coming out.
#pragma once

#include "cli/data_options.hpp"
#include "cli/feature_options.hpp"
#include "cli/pictures.hpp"
#include "plots/drawings/centres.hpp"
#include "sketchwarp/write.hpp"

namespace sketchwarp::cli {

class CentreJob {
public:
    /// Declares DATA, and then all else that the two commands share.
    void declare_data(Arguments& arguments);
    void declare_options(Arguments& arguments);

    /// Sets the members below. Throws UsageError, before the long work, if there is an output and its format cannot
    /// hold such centres: averages of the features, or else series as they were read.
    void read(const std::filesystem::path& output, bool of_averages);

    /// What is compared: the series after their features.
    const Dataset& series() const { return *series_; }

    /// "1000 series, features raw", and the options that are given.
    std::string describe(const Options& settled) const;

    void write(const Dataset& centres, const std::filesystem::path& output) const;

    /// If pictures are wanted, writes centre-<number> for each group, and `centres` of them all if they are several.
    /// The centres are in the terms of `series()`.
    void draw(const Dataset& centres, std::span<const plots::CentreGroup> groups) const;

    Options options;
    Pictures pictures;
    Input input;
    /// Empty if none were given.
    std::vector<double> series_weights;

private:
    std::filesystem::path data_path_;
    std::filesystem::path weights_path_;
    DataOptions data_;
    FeatureOptions features_;
    bool lossy_ = false;
    const Dataset* series_ = nullptr;
    /// The features that the written centres are, or "raw".
    std::string centres_of_;
};

}  // namespace sketchwarp::cli
