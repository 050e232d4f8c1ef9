#include "elastic/engines/stepped.hpp"

#include <array>

#include "core/fail.hpp"
#include "elastic/engines/memory.hpp"
#include "elastic/point_cost.hpp"

namespace sketchwarp {
namespace {

/// From D(i - rows, j - columns). It goes diagonally first, and then straight.
struct LongStep {
    std::size_t rows;
    std::size_t columns;
    /// For the cost of each cell that it visits, in order. A cell of weight 0 is jumped over.
    std::array<double, 3> weights;

    std::size_t visits() const { return std::max(rows, columns); }
    /// How far before (i, j) a visit lies.
    std::size_t rows_back(std::size_t visit) const { return rows - std::min(visit + 1, rows); }
    std::size_t columns_back(std::size_t visit) const { return columns - std::min(visit + 1, columns); }
};

/// A tie goes to the earlier step.
std::span<const LongStep> pattern_of(Steps steps) {
    static constexpr LongStep asymmetric[] = {{1, 1, {1}}, {1, 0, {1}}, {1, 2, {0, 1}}};
    static constexpr LongStep slope_half[] = {
        {1, 1, {2}}, {1, 2, {2, 1}}, {2, 1, {2, 1}}, {1, 3, {2, 1, 1}}, {3, 1, {2, 1, 1}}};
    static constexpr LongStep slope_two[] = {{1, 1, {2}}, {2, 3, {2, 2, 1}}, {3, 2, {2, 2, 1}}};
    if (steps == Steps::asymmetric) return asymmetric;
    if (steps == Steps::symmetricP2) return slope_two;
    return std::span(slope_half).first(steps == Steps::symmetricP1 ? 3 : 5);
}

}  // namespace

double Stepped::fill(const Pair& pair, Work& work, std::span<std::uint8_t> choices) {
    const Band& band = pair.band;
    costs_.reset(band.n);
    cells_.reset(band.n);
    offers_.resize(band.n);
    note_bytes(work, costs_.bytes() + cells_.bytes() + bytes_of(offers_));
    const std::span<const LongStep> pattern = pattern_of(steps_);
    for (std::size_t i = 0, dead_rows = 0; i < band.m; ++i) {
        const std::size_t begin = band.begin(i);
        const std::size_t end = std::max(band.end(i), begin);
        // Only the two ends of a step must be in the region, so later rows need some costs from outside it.
        with_point_cost(recurrence_.cost, recurrence_.dimensions, [&, costs = costs_.row(i)](auto cost) {
            const std::size_t last = band.end(std::min(i + Ring::reach - 1, band.m - 1));
            for (std::size_t j = begin - std::min(begin, Ring::reach - 1); j < last; ++j)
                costs[j] = cost(pair.a.point(i), pair.b.values.data() + j * cost.dimensions());
        });
        double* const row = cells_.row(i);
        std::fill(row + band.begin(i - std::min(i, Ring::reach + 1)), row + end, infinity);
        if (i == 0 && begin == 0 && end > 0) row[0] = costs_.row(0)[0];

        for (const LongStep& step : pattern) {
            const double* sums = cells_.row(i, step.rows) - step.columns;
            for (std::size_t visit = 0; visit < step.visits(); ++visit) {
                const double weight = step.weights[visit];
                if (weight == 0) continue;
                const double* costs = costs_.row(i, step.rows_back(visit)) - step.columns_back(visit);
                for (std::size_t j = begin; j < end; ++j) offers_[j] = sums[j] + weight * costs[j];
                sums = offers_.data();
            }
            for (std::size_t j = begin; !choices.empty() && j < end; ++j) {
                if (offers_[j] < row[j]) choices[i * band.n + j] = &step - pattern.data();
            }
            for (std::size_t j = begin; j < end; ++j) row[j] = std::min(row[j], offers_[j]);
        }
        work.cells += end - begin;

        const auto is_dead = [&](double cell) { return cell > pair.cutoff; };
        dead_rows = abandons_ && std::all_of(row + begin, row + end, is_dead) ? dead_rows + 1 : 0;
        if (dead_rows == Ring::reach) {
            ++work.abandoned;
            return infinity;
        }
    }
    ++work.completed;
    return cells_.row(band.m - 1)[band.n - 1];
}

double Stepped::distance(const Pair& pair, Work& work) { return fill(pair, work, {}); }

std::vector<PathStep> Stepped::path(const Pair& pair) {
    constexpr std::size_t max_cells = std::size_t{1} << 32;
    const std::size_t n = pair.band.n;
    if (pair.band.m > max_cells / n)
        fail("lengths {} and {} are over the limit of {} cells for a path by {}", pair.band.m, n, max_cells,
             name_of(steps_));
    std::vector<std::uint8_t> choices(pair.band.m * n);
    if (Work work; fill(pair, work, choices) == infinity) return {};

    std::vector<PathStep> path;
    const auto pay = [&](std::size_t i, std::size_t j, double weight) {
        const AnyPointCost cost{recurrence_.cost, recurrence_.dimensions};
        if (weight > 0) path.push_back({i, j, weight * cost(pair.a.point(i), pair.b.point(j))});
    };
    for (std::size_t i = pair.band.m - 1, j = n - 1; i > 0;) {
        const LongStep& step = pattern_of(steps_)[choices[i * n + j]];
        for (std::size_t visit = step.visits(); visit-- > 0;)
            pay(i - step.rows_back(visit), j - step.columns_back(visit), step.weights[visit]);
        i -= step.rows;
        j -= step.columns;
    }
    pay(0, 0, 1);
    std::ranges::reverse(path);
    return path;
}

}  // namespace sketchwarp
