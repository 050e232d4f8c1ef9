#pragma once

#include <string>
#include <string_view>

namespace sketchwarp::plots {

/// What gnuplot prints for a script. It starts without a shell and without the user's settings.
/// Throws Error if it is missing or fails.
std::string run_gnuplot(std::string_view script);

}  // namespace sketchwarp::plots
