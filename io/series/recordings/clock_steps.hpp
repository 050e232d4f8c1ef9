// Steps of a clock that are longer than its usual one.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "sketchwarp/subsequences/recordings.hpp"

namespace sketchwarp {

// In usual steps of the clock. A weekend in daily data, or the start of summer time in hourly data, is only a skip.
inline constexpr double skip_steps = 1.5;
inline constexpr double jump_steps = 10;

/// The median of the first rises; NaN if there is none.
double usual_step_of(std::span<const double> times);

/// Counts the long steps of one file, for a note.
class LongSteps {
public:
    /// A step is long if it is over so many usual ones.
    explicit LongSteps(double least) : least_(least) {}

    void add(double before, double after, Times clock);
    /// Adds those of a whole series.
    void add_all(std::span<const double> times, Times clock);
    /// If there were any, notes them and what they mean, and starts again.
    void tell(const Notes& notes, std::string_view file, std::string_view meaning);

private:
    double least_;
    std::size_t count_ = 0;
    std::string first_;
};

/// What a jump means to a reader that keeps no times.
inline constexpr std::string_view jump_is_closed =
    "the times are not kept, so the points on either side become neighbours";

}  // namespace sketchwarp
