#pragma once

#include <cstddef>
#include <vector>

namespace sketchwarp {

/// Gives each row a column of its own, at the least total cost, by the Hungarian method. There are no more rows than
/// columns, and the costs, row after row, are finite. O(rows² columns) time at worst, and O(columns) memory.
std::vector<std::size_t> cheapest_assignment(std::size_t rows, std::size_t columns, const std::vector<double>& costs);

}  // namespace sketchwarp
