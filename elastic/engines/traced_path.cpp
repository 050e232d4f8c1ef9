// Halving needs a rule that also runs backwards. This only runs forwards: it keeps the row above each block of about
// sqrt(m) rows, and then, from the last block to the first, computes a block again and walks back through it.
#include "elastic/engines/traced_path.hpp"

#include <array>
#include <cmath>

#include "elastic/overflow.hpp"
#include "elastic/pair_cells.hpp"

namespace sketchwarp {
namespace {

class PathTracer {
public:
    PathTracer(const Pair& pair, const Recurrence& recurrence)
        : pair_(pair),
          rule_(recurrence),
          height_(std::max<std::size_t>(std::lround(std::sqrt(pair.band.m)), 64)),
          width_(pair.band.n + 1),
          block_((std::min(height_, pair.band.m) + 1) * width_, infinity) {}

    std::vector<PathStep> find(const Progress& progress) && {
        const std::size_t m = pair_.band.m;
        const std::size_t blocks = (m + height_ - 1) / height_;
        block_[0] = rule_.on<false>(pair_.a, pair_.b, [](auto cells) { return cells.origin(); });
        std::vector<double> tops(block_.begin(), block_.begin() + width_);
        for (std::size_t block = 0; block + 1 < blocks; ++block) {
            fill(&tops[block * width_], block * height_, (block + 1) * height_, width_ - 1);
            tops.insert(tops.end(), block_.end() - width_, block_.end());
            if (progress) progress(block, 2 * blocks);
        }
        for (std::size_t block = blocks; block-- > 0;) {
            fill(&tops[block * width_], block * height_, rows_left_, columns_left_);
            if (rows_left_ == m && cell(m - block * height_, width_ - 1) > greatest_sum(rule_.recurrence.cost))
                throw Overflow("series 0", "series 1");
            walk_back(block * height_);
            if (progress) progress(2 * blocks - block, 2 * blocks);
        }
        std::ranges::reverse(path_);
        return std::move(path_);
    }

private:
    /// Row 0 is the one above the block, and column 0 the border.
    double& cell(std::size_t row, std::size_t column) { return block_[row * width_ + column]; }

    void fill(const double* top, std::size_t first, std::size_t last, std::size_t columns) {
        std::ranges::fill(block_, infinity);
        std::copy_n(top, width_, block_.begin());
        rule_.on(pair_.a, pair_.b, [&](auto cells) {
            for (std::size_t i = first; i < last; ++i) {
                const double* above = &cell(i - first, 0);
                double* const row = &cell(i - first + 1, 0);
                double left = infinity;
                for (std::size_t j = pair_.band.begin(i), end = std::min(pair_.band.end(i), columns); j < end; ++j)
                    row[j + 1] = left = cells(above[j], above[j + 1], left, i, j);
            }
        });
    }

    /// A tie goes to the diagonal step, then to the one up.
    void walk_back(std::size_t first) {
        while (rows_left_ > first) {
            const std::size_t i = rows_left_ - 1;
            const std::size_t j = columns_left_ - 1;
            path_.push_back({i, j});
            std::array offers{cell(i - first, j), cell(i - first, j + 1), cell(i - first + 1, j)};
            rule_.on<false>(pair_.a, pair_.b, [&](auto cells) {
                for (const From from : {From::diagonal, From::up, From::left})
                    offers[static_cast<int>(from)] = cells.after_step(offers[static_cast<int>(from)], from, i, j);
            });
            const auto from = static_cast<From>(std::ranges::min_element(offers) - offers.begin());
            rows_left_ -= from != From::left ? 1 : 0;
            columns_left_ -= from != From::up ? 1 : 0;
        }
    }

    const Pair& pair_;
    ScalarRule rule_;
    std::size_t height_;
    std::size_t width_;
    std::vector<double> block_;
    std::size_t rows_left_ = pair_.band.m;
    std::size_t columns_left_ = pair_.band.n;
    std::vector<PathStep> path_;
};

}  // namespace

std::vector<PathStep> traced_path(const Pair& pair, const Recurrence& recurrence, const Progress& progress) {
    return PathTracer(pair, recurrence).find(progress);
}

}  // namespace sketchwarp
