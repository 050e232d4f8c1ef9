#include "core/rescale.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sketchwarp {

double half_range(std::span<const double> values) {
    double low = values.front();
    double high = low;
    // std::minmax would branch on every pair.
    for (const double value : values) {
        low = std::min(low, value);
        high = std::max(high, value);
    }
    return high / 2 - low / 2;
}

void shrink(std::span<double> values, double half) {
    const double origin = values.front() / 2;
    for (double& value : values) value = half > 0 ? (value / 2 - origin) / half : 0;
}

void z_normalise(std::span<double> values) {
    shrink(values, half_range(values));
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
    for (double& value : values) value -= mean;
    const double variance = std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / values.size();
    if (variance == 0) return;
    for (double& value : values) value /= std::sqrt(variance);
}

}  // namespace sketchwarp
