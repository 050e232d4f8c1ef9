#pragma once

#include <string>

#include "cli/command.hpp"
#include "sketchwarp/dataset.hpp"
#include "sketchwarp/options.hpp"

namespace sketchwarp::cli {

/// Declares --plugin, --kernel, --measure, --cost, --window, --isa and --threads.
void declare_dtw_options(Arguments& arguments, Options& options);

/// "cost mean-abs" for DTW, or else "measure adtw:1, cost squared". The cost must be settled.
std::string describe_measure(const Options& options);

/// For a command's summary: the same, and then "window none, kernel auto, avx512, 2 threads".
std::string describe(const Options& options);

/// A data set of the one series that the user numbered. Throws UsageError if the file has no such series.
Dataset select_series(const Dataset& data, std::size_t index, const std::filesystem::path& file);

}  // namespace sketchwarp::cli
