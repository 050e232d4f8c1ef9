// The warping path in linear memory, by halving (Hirschberg, 1975): a sweep down to the middle row and one up from the
// end show where an optimal path crosses it, and each half is then solved alone.
#include "elastic/engines/path.hpp"

#include <algorithm>
#include <tuple>

#include "elastic/engines/full_matrix.hpp"
#include "elastic/engines/rolling_row.hpp"
#include "elastic/engines/strips.hpp"
#include "elastic/engines/traced_path.hpp"
#include "elastic/overflow.hpp"
#include "elastic/pair_cells.hpp"
#include "elastic/path_sum.hpp"

namespace sketchwarp {
namespace {

/// Rows [top, bottom) and columns [left, right). Its first and last cells are on the path.
struct Part {
    std::size_t top;
    std::size_t bottom;
    std::size_t left;
    std::size_t right;
    /// About the cost of the path through it, or more.
    double cost;

    std::size_t rows() const { return bottom - top; }
    std::size_t columns() const { return right - left; }
};

std::vector<double> reversed_points(Series series) {
    std::vector<double> values;
    values.reserve(series.values.size());
    for (std::size_t i = series.length(); i-- > 0;) values.insert(values.end(), series.point(i), series.point(i + 1));
    return values;
}

Series slice(Series series, std::size_t first, std::size_t count) {
    return {series.values.subspan(first * series.dimensions, count * series.dimensions), series.dimensions};
}

/// The pair that the first `rows` rows of a part make. Its band is the whole's, seen from the part's first cell.
Pair top_rows(const Pair& whole, const Part& part, std::size_t rows) {
    constexpr double rounding_margin = 1 + 1e-6;  // Sums in another order differ in their last bits.
    const Band band{rows, part.columns(), std::min(whole.band.below + part.left - part.top, rows - 1),
                    std::min(whole.band.above + part.top - part.left, part.columns() - 1)};
    return {slice(whole.a, part.top, rows), slice(whole.b, part.left, part.columns()), band,
            part.cost * rounding_margin};
}

/// What a rule charges for a step from each side, beside the cost of the cell that it steps to.
struct StepPrices {
    double diagonal;
    double up;
    double left;
};

StepPrices prices_of(const Recurrence& recurrence, Series series) {
    return ScalarRule(recurrence).on<false>(series, series, [](auto cells) {
        const auto price = [&](From from) { return cells.after_step(0, from, 0, 0); };
        return StepPrices{price(From::diagonal), price(From::up), price(From::left)};
    });
}

class PathFinder {
public:
    PathFinder(const Pair& pair, const Recurrence& recurrence, Isa isa, const Progress& progress)
        : recurrence_(recurrence),
          prices_(prices_of(recurrence, pair.a)),
          isa_(isa),
          progress_(progress),
          reversed_a_(reversed_points(pair.a)),
          reversed_b_(reversed_points(pair.b)),
          forward_(pair),
          backward_{{reversed_a_, pair.a.dimensions}, {reversed_b_, pair.b.dimensions}, pair.band},
          matrix_(recurrence) {}

    std::vector<PathStep> find() && {
        ScalarRule rule(recurrence_);
        solve({0, forward_.band.m, 0, forward_.band.n, straight_path_sum(forward_.a, forward_.b, rule)});
        return std::move(path_);
    }

private:
    void solve(const Part& part) {
        constexpr std::size_t most_cells_in_full = 4096;
        if (part.rows() == 1 || part.rows() * part.columns() <= most_cells_in_full) return trace_back(part);
        const auto [upper, lower] = halve(part);
        solve(upper);
        solve(lower);
    }

    std::pair<Part, Part> halve(const Part& part) {
        const std::size_t middle = part.top + part.rows() / 2;
        const std::size_t m = forward_.band.m;
        const std::size_t n = forward_.band.n;
        const Part mirrored{m - part.bottom, m - part.top, n - part.right, n - part.left, part.cost};
        const std::vector<double> down = last_row(top_rows(forward_, part, middle - part.top));
        const std::vector<double> up = last_row(top_rows(backward_, mirrored, part.bottom - middle));

        Part upper{part.top, middle, part.left, 0, infinity};
        Part lower{middle, part.bottom, 0, part.right, infinity};
        // Of equally good crossings, take a diagonal step, and the one nearest the straight line.
        const std::size_t straight = part.columns() * (middle - part.top) / part.rows();
        std::tuple best{infinity, false, std::size_t{0}};
        for (std::size_t j = 0; j < part.columns(); ++j) {
            for (const std::size_t next : {j + 1, j}) {
                if (next == part.columns()) continue;
                const double rest = up[part.columns() - 1 - next];
                const std::tuple crossing{down[j] + (next == j ? prices_.up : prices_.diagonal) + rest, next == j,
                                          std::max(next, straight) - std::min(next, straight)};
                if (crossing >= best) continue;
                best = crossing;
                upper.right = part.left + j + 1;
                upper.cost = down[j];
                lower.left = part.left + next;
                lower.cost = rest;
            }
        }
        require_no_overflow(std::get<0>(best));
        return {upper, lower};
    }

    std::vector<double> last_row(const Pair& pair) {
        if (isa_ != Isa::scalar) {
            // The halves add up to twice the whole.
            const auto report = [&, total = 2 * forward_.band.cells()](std::size_t, std::size_t) {
                if (progress_) progress_(std::min<std::size_t>(work_.cells, total), total);
            };
            Strips strips(recurrence_, isa_);
            const std::span<const double> row = strips.last_row(pair, work_, report);
            return {row.begin(), row.end()};
        }
        RollingRow<false> scalar(recurrence_);
        const std::span<const double> row = scalar.last_row(pair, work_);
        return {row.begin(), row.end()};
    }

    /// Fills the part's whole matrix and walks back from its end. A tie goes to the diagonal step, then to the one up.
    void trace_back(const Part& part) {
        require_no_overflow(matrix_.distance(top_rows(forward_, part, part.rows()), work_));
        const std::size_t known = path_.size();
        for (std::size_t i = part.rows(), j = part.columns(); i > 0;) {
            path_.push_back({part.top + i - 1, part.left + j - 1});
            const double diagonal = matrix_(i - 1, j - 1) + prices_.diagonal;
            const double up = matrix_(i - 1, j) + prices_.up;
            const double left = matrix_(i, j - 1) + prices_.left;
            const bool goes_diagonally = diagonal <= std::min(up, left);
            if (goes_diagonally || up <= left) --i;
            if (goes_diagonally || left < up) --j;
        }
        std::reverse(path_.begin() + static_cast<std::ptrdiff_t>(known), path_.end());
    }

    void require_no_overflow(double sum) const {
        if (sum > greatest_sum(recurrence_.cost)) throw Overflow("series 0", "series 1");
    }

    Recurrence recurrence_;
    StepPrices prices_;
    Isa isa_;
    const Progress& progress_;
    std::vector<double> reversed_a_;
    std::vector<double> reversed_b_;
    Pair forward_;
    Pair backward_;
    FullMatrix matrix_;
    Work work_;
    std::vector<PathStep> path_;
};

}  // namespace

std::vector<PathStep> best_path(const Pair& pair, const Recurrence& recurrence, Isa isa, const Progress& progress) {
    const bool runs_backwards = with_rule(recurrence, []<class Rule>(Rule) { return Rule::traits.fixed_steps; });
    if (!runs_backwards || pair.band.slope > 0) return traced_path(pair, recurrence, progress);
    return PathFinder(pair, recurrence, isa, progress).find();
}

}  // namespace sketchwarp
