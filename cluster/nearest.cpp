// A search has the references in the lanes, where a few centres would leave most idle. So here the lanes hold the
// series, and each centre is a query, whose cutoff is the greatest of their distances so far.
#include "cluster/nearest.hpp"

#include <algorithm>
#include <tuple>

#include "cluster/aligner.hpp"
#include "core/fail.hpp"
#include "elastic/engines/lanes.hpp"
#include "elastic/overflow.hpp"
#include "kernels/registry.hpp"
#include "search/arguments.hpp"
#include "sketchwarp/cluster/clusters.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp {
namespace clustering {
namespace {

bool suits_lanes(const Members& members) {
    const KernelOptions& options = members.scaled_options();
    return options.distance().is_plain_dtw() && !options.independent && options.isa != Isa::scalar &&
           &kernel_of(members.options()) == &auto_kernel() && members.size() >= most_lanes;
}

/// Series of one cluster, and as far from its centre, have the same cells pruned, and so should share a vector.
Indices order_by_likeness(const Dataset& data, std::span<const Neighbour> before) {
    struct Key {
        std::size_t centre;
        std::size_t length;
        double distance;
        std::size_t position;
    };
    std::vector<Key> keys(data.size());
    for (std::size_t at = 0; at < keys.size(); ++at)
        keys[at] = {before[at].index, data.length(at), before[at].distance, at};
    std::sort(keys.begin(), keys.end(), [](const Key& a, const Key& b) {
        return std::tie(a.centre, a.length, a.distance) < std::tie(b.centre, b.length, b.distance);
    });
    Indices order(keys.size());
    for (std::size_t at = 0; at < keys.size(); ++at) order[at] = keys[at].position;
    return order;
}

/// Offers each member the centres, which are numbered from `first_index`, with their undivided sums.
void offer_in_lanes(const Members& members, const Dataset& centres, std::size_t first_index,
                    std::span<const Neighbour> before, std::span<Neighbour> nearest, const Progress& progress) {
    const Dataset& data = members.scaled();
    const Indices order = order_by_likeness(data, before);
    std::vector<std::vector<double>> storage(centres.size());
    std::vector<Series> queries(centres.size());
    for (std::size_t c = 0; c < centres.size(); ++c) queries[c] = members.scale(centres[c], storage[c]);

    constexpr std::size_t fewest_cells = 1 << 20;
    const std::size_t per_task = most_lanes * (1 + fewest_cells / (centres.points() * (data.points() / data.size())));
    const auto offer = [&](std::size_t task, std::size_t /*thread*/, const Progress& poll) {
        DoubleLanes lanes(data, members.scaled_options());
        Work work;
        const std::size_t end = std::min(order.size(), (task + 1) * per_task);
        for (std::size_t first = task * per_task; first < end; first += lanes.lanes()) {
            const auto block = std::span(order).subspan(first, std::min(lanes.lanes(), end - first));
            lanes.load(block);
            // The likeliest centre goes first, for its cutoff.
            for (std::size_t turn = 0; turn < centres.size(); ++turn) {
                const std::size_t c = (before[block[0]].index + turn) % centres.size();
                double cutoff = 0;
                for (const std::size_t position : block) cutoff = std::max(cutoff, nearest[position].distance);
                const Pruning pruning = cutoff < infinity ? Pruning::columns : Pruning::none;
                for (const auto [lane, sum] : lanes.sweep(queries[c], cutoff, pruning, work))
                    nearest[block[lane]] = std::min(nearest[block[lane]], {sum, first_index + c});
                if (per_task == most_lanes) poll(0, 0);
            }
        }
    };
    run_long_tasks((order.size() + per_task - 1) / per_task, members.options().threads, offer, progress);
}

std::vector<Neighbour> search_centres(const Members& members, const Dataset& centres, const Progress& progress) {
    return Index(centres, members.options()).search_sums(members.data(), 1, progress).neighbours;
}

}  // namespace

std::vector<Neighbour> assign(const Members& members, const Dataset& centres, std::span<const Neighbour> before,
                              const Progress& progress) {
    std::vector<Neighbour> nearest(members.size(), {infinity, 0});
    if (suits_lanes(members))
        offer_in_lanes(members, centres, 0, before.empty() ? std::vector(nearest) : before, nearest, progress);
    else
        nearest = search_centres(members, centres, progress);

    const Distance distance = members.scaled_options().distance();
    const double divide_by = divisor(distance, centres.dimensions());
    for (std::size_t position = 0; position < nearest.size(); ++position) {
        auto& [sum, centre] = nearest[position];
        if (has_overflowed(sum, distance))
            throw Overflow(fmt::format("series {}", members.origin(position)), fmt::format("centre {}", centre));
        if (sum == infinity) members.refuse_pathless(position, "any centre");
        sum /= divide_by;
    }
    return nearest;
}

std::vector<Neighbour> assign_with(const Members& members, const Dataset& centre, std::size_t index,
                                   std::vector<Neighbour> nearest, const Progress& progress) {
    if (suits_lanes(members)) {
        offer_in_lanes(members, centre, index, std::vector(nearest), nearest, progress);
        return nearest;
    }
    const std::vector<Neighbour> found = search_centres(members, centre, progress);
    for (std::size_t at = 0; at < found.size(); ++at) nearest[at] = std::min(nearest[at], {found[at].distance, index});
    return nearest;
}

}  // namespace clustering

std::vector<Neighbour> nearest_centres(const Dataset& data, const Dataset& centres, const Options& options,
                                       const Progress& progress) {
    if (centres.empty()) fail("there are no centres");
    if (data.empty()) return {};
    require_same_dimensions(data.dimensions(), centres.dimensions());
    Options settled = options;
    settled.cost = Distance::of(options, centres.kind()).cost;
    return clustering::assign({data, {}, settled}, centres, {}, progress);
}

}  // namespace sketchwarp
