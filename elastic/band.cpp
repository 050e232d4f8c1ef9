// Itakura's parallelogram, cell for cell as tslearn has it.
#include "elastic/band.hpp"

#include <cmath>

namespace sketchwarp {
namespace {

/// The first point of the first series, or one past the last, that may meet this point of the second. Each side of the
/// parallelogram is rounded to hundredths before it is cut.
std::size_t edge_along_first(double first_length, double second_length, double slope, std::size_t point, bool is_end) {
    const double steep = slope * (first_length / second_length);
    const double flat = 1 / slope * (first_length / second_length);
    const auto at = static_cast<double>(point);
    const double from_start = (is_end ? steep : flat) * at;
    const double towards_end = is_end ? flat : steep;
    const double to_end = (first_length - 1) - towards_end * (second_length - 1) + towards_end * at;
    const double side = std::rint(100 * (is_end ? std::min(from_start, to_end) : std::max(from_start, to_end))) / 100;
    return static_cast<std::size_t>(std::clamp(is_end ? std::floor(side + 1) : std::ceil(side), 0.0, first_length));
}

}  // namespace

std::size_t Band::slanted_edge(std::size_t i, bool is_end) const {
    if (is_turned) return edge_along_first(static_cast<double>(n), static_cast<double>(m), slope, i, is_end);
    // The row begins at the first column that ends after it, and ends at the first that begins after it.
    const Band columns = transposed();
    std::size_t low = 0;
    for (std::size_t high = n; low < high;) {
        const std::size_t middle = (low + high) / 2;
        if (columns.slanted_edge(middle, !is_end) > i)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool Band::is_connected() const {
    if (slope == 0) return true;
    if (!is_turned) return transposed().is_connected();
    std::size_t reached = 0;
    for (std::size_t i = 0; i < m; ++i) {
        const std::size_t first = begin(i);
        if (first > reached || first >= (reached = end(i))) return false;
    }
    return reached == n;
}

std::size_t Band::slanted_cells() const {
    if (!is_turned) return transposed().slanted_cells();
    std::size_t count = 0;
    for (std::size_t i = 0; i < m; ++i) count += std::max(end(i), begin(i)) - begin(i);
    return count;
}

}  // namespace sketchwarp
