#include "harness/bounds.hpp"

#include <algorithm>

#include "elastic/point_cost.hpp"
#include "kernels/filters/box_filter.hpp"
#include "kernels/filters/lower_bounds.hpp"
#include "search/arguments.hpp"

namespace sketchwarp::harness {
namespace {

/// Sets each pair's bound to `bound(q, r)`.
void fill_by_pairs(const DatasetPair& data, std::span<double> bounds, const auto& bound) {
    for (std::size_t q = 0, next = 0; q < data.queries.size(); ++q) {
        for (std::size_t r = 0; r < data.references.size(); ++r) bounds[next++] = bound(q, r);
    }
}

void fill_with_kim(const DatasetPair& data, Cost kind, std::span<double> bounds) {
    with_point_cost(kind, data.queries.dimensions(), [&](auto cost) {
        const double unit = 1 / divisor(kind, cost.dimensions());
        fill_by_pairs(data, bounds, [&](std::size_t q, std::size_t r) {
            return unit * lb_kim(data.queries[q], data.references[r], cost);
        });
    });
}

/// As in the kernel `lb-keogh`, a query's envelope serves again while the references keep their length.
void fill_with_keogh(const DatasetPair& data, const KernelOptions& options, std::span<double> bounds) {
    with_point_cost(options.cost, data.queries.dimensions(), [&](auto cost) {
        const double unit = 1 / divisor(options.cost, cost.dimensions());
        Envelope envelope;
        std::vector<double> nearest(cost.dimensions());
        fill_by_pairs(data, bounds, [&](std::size_t q, std::size_t r) {
            const std::size_t n = data.references.length(r);
            if (r == 0 || n != data.references.length(r - 1))
                envelope.enclose(data.queries[q], Band::of(options.window, data.queries.length(q), n));
            return unit * lb_keogh(envelope, data.references[r], cost, infinity, nearest.data());
        });
    });
}

/// The first filter of `simd-pruned`, in 16-bit lanes, under a cutoff that drops nothing.
class BoxBounds {
public:
    BoxBounds(const Dataset& references, const KernelOptions& options)
        : codebook_(references, options.isa),
          chunk_(references, 0, references.size(), codebook_),
          width_(box_width(references)),
          filter_(codebook_, options, references.dimensions(), width_),
          boxes_(pack_boxes<std::uint16_t>(chunk_, references.dimensions(), width_, options.isa)),
          divisor_(divisor(options.cost, references.dimensions())) {}

    void fill(Series query, double greatest_distance, std::span<double> bounds) {
        filter_.set_query(query, chunk_.is_exact());
        filter_.set_cutoff(greatest_distance * divisor_);
        survivors_.clear();
        Work work;
        for (std::size_t b = 0; b < boxes_.size(); ++b)
            filter_.filter(chunk_, boxes_[b], b * filter_.lanes(), survivors_, work);
        for (const auto [bound, position] : survivors_) bounds[chunk_.index(position)] = bound / divisor_;
    }

private:
    Codebook codebook_;
    Chunk chunk_;
    std::size_t width_;
    BoxFilter<std::uint16_t> filter_;
    PackedBlocks<std::uint16_t> boxes_;
    double divisor_;
    std::vector<Candidate> survivors_;
};

}  // namespace

Names own_bound_names() {
    Names names{"lb-kim", "lb-keogh"};
    if (choose_isa({}) != Isa::scalar) names.emplace_back("boxes");
    return names;
}

FillBounds own_bounds(std::string_view name, const DatasetPair& data, const Options& options,
                      std::span<const double> distances, std::span<double> bounds) {
    const KernelOptions resolved = resolve(options);
    if (name == "lb-kim") return [=, &data] { fill_with_kim(data, resolved.cost, bounds); };
    if (name == "lb-keogh") return [=, &data] { fill_with_keogh(data, resolved, bounds); };
    if (!Codebook(data.references, resolved.isa).is_usable()) return [=] { std::ranges::fill(bounds, 0); };

    const std::size_t count = data.references.size();
    std::vector<double> greatest(data.queries.size());
    for (std::size_t q = 0; q < greatest.size(); ++q)
        greatest[q] = std::ranges::max(distances.subspan(q * count, count));
    return [=, &data, boxes = std::make_shared<BoxBounds>(data.references, resolved)] {
        for (std::size_t q = 0; q < greatest.size(); ++q)
            boxes->fill(data.queries[q], greatest[q], bounds.subspan(q * count, count));
    };
}

FillBounds plugin_bounds(const Plugin& plugin, const DatasetPair& data, const Options& options,
                         std::span<double> bounds) {
    for (const Dataset* series : {&data.references, &data.queries})
        plugin.require_fit(Distance::of(options), *series, data.references.length(0));
    return [&plugin, &data, window = options.window, bounds] {
        fill_by_pairs(data, bounds, [&](std::size_t q, std::size_t r) {
            const std::size_t m = data.queries.length(q);
            const std::size_t n = data.references.length(r);
            plugin.isolation.beat();
            return plugin.lower_bound(data.queries[q].values.data(), m, data.references[r].values.data(), n,
                                      data.queries.dimensions(), window.radius(m, n), infinity);
        });
    };
}

}  // namespace sketchwarp::harness
