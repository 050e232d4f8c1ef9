#include "search/matrix.hpp"

#include <algorithm>
#include <bit>

#include "core/fail.hpp"
#include "core/finite.hpp"
#include "core/parallel.hpp"
#include "core/references.hpp"
#include "elastic/overflow.hpp"
#include "elastic/readout.hpp"
#include "elastic/rule.hpp"
#include "kernels/auto.hpp"
#include "kernels/composed.hpp"
#include "kernels/registry.hpp"
#include "search/arguments.hpp"
#include "sketchwarp/dtw.hpp"

namespace sketchwarp {
namespace {

constexpr std::size_t largest_tile = 16;
constexpr std::size_t most_cells_in_memory = (std::size_t{1} << 30) / sizeof(double);

/// The columns of a matrix, ready to give whole rows.
class Columns {
public:
    Columns(const Dataset& data, const Options& options, const KernelOptions& resolved)
        : index_(prepare_index(kernel_for(data, options, resolved), data, resolved)),
          divide_by_(divisor(resolved.distance(), data.dimensions())) {}

    std::size_t best_tile() const { return index_->best_tile(); }

    void fill(std::span<const Series> rows, std::span<double> distances) const {
        Work work;
        index_->all_distances(rows, distances, work);
        if (divide_by_ == 1) return;
        for (double& distance : distances) distance /= divide_by_;
    }

private:
    static const Kernel& kernel_for(const Dataset& data, const Options& options, const KernelOptions& resolved) {
        const Kernel& kernel = kernel_of(options);
        return &kernel == &auto_kernel() ? auto_kernel_for_matrix(data, resolved) : kernel;
    }

    std::unique_ptr<const KernelIndex> index_;
    double divide_by_;
};

/// Takes whole rows, from `first_row` on. Dividing has hidden nothing: a mean-abs sum that overflowed is still
/// infinite.
void require_no_overflow(std::span<const double> rows, std::size_t first_row, std::size_t columns,
                         const Distance& distance) {
    if (all_between_zero_and(rows, greatest_sum(distance.cost))) return;
    const std::size_t place =
        std::ranges::find_if(rows, [&](double sum) { return has_overflowed(sum, distance); }) - rows.begin();
    if (place == rows.size()) return;
    throw Overflow(fmt::format("series {} of the rows", first_row + place / columns),
                   fmt::format("series {} of the columns", place % columns));
}

}  // namespace

void distance_matrix(const Dataset& a, const Dataset& b, const Options& options, const RowSink& sink,
                     const Progress& progress) {
    require_same_dimensions(a.dimensions(), b.dimensions());
    if (a.empty() || b.empty()) return;
    const KernelOptions resolved = resolve(options, a.kind(), b.kind());
    const Columns columns(b, options, resolved);
    const std::vector<Series> rows = views_of(a);

    // Each round fills a tile of rows for each of a few tasks per thread, and hands them over in order.
    const bool wants_more = columns.best_tile() > KernelIndex::usual_tile;
    const std::size_t cells_per_tile = std::size_t{1} << (wants_more ? 20 : 16);
    const std::size_t threads = choose_threads(options.threads);
    const std::size_t tasks = threads == 1 ? 1 : 4 * threads;
    const std::size_t tile = std::clamp<std::size_t>(std::min(cells_per_tile / b.size(), a.size() / tasks), 1,
                                                     wants_more ? columns.best_tile() : largest_tile);
    std::vector<double> distances(std::min(tile * tasks, a.size()) * b.size());
    for (std::size_t done = 0; done < a.size();) {
        const std::size_t count = std::min(tile * tasks, a.size() - done);
        parallel_for((count + tile - 1) / tile, threads, [&](std::size_t task, std::size_t /*thread*/) {
            const std::size_t first = task * tile;
            const std::size_t size = std::min(tile, count - first);
            columns.fill(std::span(rows).subspan(done + first, size),
                         std::span(distances).subspan(first * b.size(), size * b.size()));
        });
        const std::span filled = std::span(distances).first(count * b.size());
        require_no_overflow(filled, done, b.size(), resolved.distance());
        sink(filled);
        done += count;
        if (progress) progress(done, a.size());
    }
}

void distance_matrix(const Dataset& data, const Options& options, const RowSink& sink, const Progress& progress) {
    const std::size_t size = data.size();
    if (!resolve(options, data.kind()).distance().is_symmetric() || size == 0 || size > most_cells_in_memory / size)
        return distance_matrix(data, data, options, sink, progress);
    sink(whole_matrix(data, options, progress));
}

std::vector<double> whole_matrix(const Dataset& data, const Options& options, const Progress& progress) {
    const std::size_t size = data.size();
    const KernelOptions resolved = resolve(options, data.kind());
    std::vector<double> matrix(size * size);
    if (size == 0 || !resolved.distance().is_symmetric()) {
        auto next = matrix.begin();
        const auto keep = [&next](std::span<const double> rows) { next = std::ranges::copy(rows, next).out; };
        distance_matrix(data, data, options, keep, progress);
        return matrix;
    }

    // In order of length, each slab of columns meets the rows up to its own end; the rest is mirrored.
    const std::vector<std::size_t> order = sorted_by_length(data, 0, size);
    std::vector<Series> rows(size);
    std::ranges::transform(order, rows.begin(), [&](std::size_t index) { return data[index]; });
    const std::size_t width = std::bit_floor(std::clamp<std::size_t>(size / 8, 1, 128));
    const std::size_t slabs = (size + width - 1) / width;

    const bool diagonal_is_zero = traits_of(options.measure).zero_on_itself && !options.own_kernel;
    const auto fill_slab = [&](std::size_t task, std::size_t /*thread*/) {
        // Large and small slabs take turns, so that progress is even.
        const std::size_t left = (task % 2 == 0 ? slabs - 1 - task / 2 : task / 2) * width;
        const auto indices = std::span(order).subspan(left, std::min(width, size - left));
        const Dataset slab = data.select(indices);
        const Columns columns(slab, options, resolved);
        std::vector<double> distances(largest_tile * slab.size());
        // The last row's distances are mirrored, but for that to itself.
        for (std::size_t top = 0, end = left + slab.size() - (diagonal_is_zero ? 1 : 0); top < end;
             top += largest_tile) {
            const std::size_t count = std::min(largest_tile, end - top);
            columns.fill(std::span(rows).subspan(top, count), std::span(distances).first(count * slab.size()));
            for (std::size_t r = 0; r < count; ++r) {
                for (std::size_t c = 0; c < slab.size(); ++c) {
                    const std::size_t row = order[top + r];
                    matrix[row * size + indices[c]] = matrix[indices[c] * size + row] = distances[r * slab.size() + c];
                }
            }
        }
    };
    parallel_for(slabs, options.threads, fill_slab, progress);
    require_no_overflow(matrix, 0, size, resolved.distance());
    return matrix;
}

}  // namespace sketchwarp
