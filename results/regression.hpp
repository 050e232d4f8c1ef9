// Linear least squares with confidence intervals. Eigen and Boost stay behind this header.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace sketchwarp::results {

/// With its 95% confidence interval, which is NaN if no degree of freedom is left.
struct Estimate {
    double value;
    double low;
    double high;
};

/// The half-width that holds 95% of Student's t distribution. There is at least one degree of freedom.
double student_t95(std::size_t degrees_of_freedom);

/// The coefficients of the columns whose sum is nearest to y. Empty if the columns are not independent.
std::vector<Estimate> least_squares(std::span<const std::vector<double>> columns, std::span<const double> y);

}  // namespace sketchwarp::results
