#pragma once

#include <string>

#include "cli/command.hpp"
#include "sketchwarp/dataset.hpp"
#include "sketchwarp/options.hpp"

namespace sketchwarp::cli {

/// Declares --measure, --cost, --steps and --normalised, which say what a kernel computes. `read_measure`, if it is
/// given, takes the text of --measure in place of the options.
void declare_measure_options(Arguments& arguments, Options& options, const Arguments::Reader& read_measure = {});

/// Declares those, and --window, --independent and --weights: all that defines a distance.
void declare_distance_options(Arguments& arguments, Options& options, const Arguments::Reader& read_measure = {});

/// Declares those, and --plugin, --kernel, --isa and --threads.
void declare_dtw_options(Arguments& arguments, Options& options, const Arguments::Reader& read_measure = {});

/// "cost mean-abs" for DTW, or else "measure adtw:1, cost squared". The cost must be settled.
std::string describe_measure(const Options& options);

/// For a command's summary: the same, and then "window none, kernel auto, avx512, 2 threads".
std::string describe(const Options& options);

/// A data set of the one series that the user numbered. Throws UsageError if the file has no such series.
Dataset select_series(const Dataset& data, std::size_t index, const std::filesystem::path& file);

}  // namespace sketchwarp::cli
