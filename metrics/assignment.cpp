#include "metrics/assignment.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sketchwarp {
namespace {

constexpr std::size_t none = -1;

/// Adds one row at a time along a shortest augmenting path. The prices keep every reduced cost at 0 or more, and at 0
/// for the pairs assigned.
class Assignment {
public:
    Assignment(std::size_t rows, std::size_t columns, const std::vector<double>& costs)
        : costs_(costs),
          row_price_(rows),
          column_price_(columns),
          column_of_(rows, none),
          row_of_(columns, none),
          distance_(columns),
          reached_from_(columns),
          order_(columns) {}

    void add(std::size_t new_row) {
        const std::size_t settled = search_from(new_row);
        std::size_t column = order_[settled - 1];
        const double length = distance_[column];
        row_price_[new_row] += length;
        for (std::size_t i = 0; i + 1 < settled; ++i) {
            const double slack = length - distance_[order_[i]];
            row_price_[row_of_[order_[i]]] += slack;
            column_price_[order_[i]] -= slack;
        }
        while (column != none) {
            row_of_[column] = reached_from_[column];
            std::swap(column_of_[row_of_[column]], column);
        }
    }

    std::vector<std::size_t> columns() && { return std::move(column_of_); }

private:
    /// Dijkstra's search, until it settles a free column. Returns how many it settled, at the front of `order_`.
    std::size_t search_from(std::size_t row) {
        std::ranges::fill(distance_, HUGE_VAL);
        std::iota(order_.begin(), order_.end(), 0);
        // Among equals a free column comes first, as it ends the search.
        const auto rank = [this](std::size_t column) { return std::pair(distance_[column], row_of_[column] != none); };
        std::size_t settled = 0;
        for (double length = 0; row != none; ++settled) {
            std::size_t nearest = settled;
            for (std::size_t i = settled; i < order_.size(); ++i) {
                const std::size_t column = order_[i];
                const double through_row =
                    length + costs_[row * order_.size() + column] - row_price_[row] - column_price_[column];
                if (through_row < distance_[column]) {
                    distance_[column] = through_row;
                    reached_from_[column] = row;
                }
                if (rank(column) < rank(order_[nearest])) nearest = i;
            }
            std::swap(order_[settled], order_[nearest]);
            length = distance_[order_[settled]];
            row = row_of_[order_[settled]];
        }
        return settled;
    }

    const std::vector<double>& costs_;
    std::vector<double> row_price_;
    std::vector<double> column_price_;
    std::vector<std::size_t> column_of_;
    std::vector<std::size_t> row_of_;
    std::vector<double> distance_;
    std::vector<std::size_t> reached_from_;
    std::vector<std::size_t> order_;
};

}  // namespace

std::vector<std::size_t> cheapest_assignment(std::size_t rows, std::size_t columns, const std::vector<double>& costs) {
    Assignment assignment(rows, columns, costs);
    for (std::size_t row = 0; row < rows; ++row) assignment.add(row);
    return std::move(assignment).columns();
}

}  // namespace sketchwarp
