#pragma once

#include <string>

#include "cli/command.hpp"
#include "sketchwarp/options.hpp"

namespace sketchwarp::cli {

/// Declares --kernel, --cost, --window, --isa and --threads.
void declare_dtw_options(Arguments& arguments, Options& options);

/// For a command's summary: "cost mean-abs, window none, kernel auto, avx512, 2 threads". The cost must be settled.
std::string describe(const Options& options);

}  // namespace sketchwarp::cli
