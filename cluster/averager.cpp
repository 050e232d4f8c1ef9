#include "cluster/averager.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "elastic/engines/lanes.hpp"
#include "elastic/point_cost.hpp"

namespace sketchwarp::clustering {

/// A run of one centre's members, which one thread adds up in order. The data alone decide where the runs are cut, and
/// their sums are added in order too, so no bit depends on the threads or the lanes.
struct Averager::Share {
    std::size_t centre;
    std::span<const std::size_t> positions;
    /// For each point of the centre: the weight of the points aligned with it, and their weighted coordinates.
    std::vector<double> sums{};
    /// For each point of a sketch, the weight of the strokes that start there.
    std::vector<double> starts{};
};

Centre Centre::of(const Dataset& data, std::size_t index) {
    const std::span<const double> values = data[index].values;
    const std::span<const std::uint8_t> flags = data.stroke_starts(index);
    return {{values.begin(), values.end()}, {flags.begin(), flags.end()}};
}

Dataset dataset_of(std::span<const Centre> centres, const Dataset& like) {
    Dataset data(like.dimensions(), like.kind());
    for (const Centre& centre : centres) data.add(centre.values, std::to_string(data.size()), centre.stroke_starts);
    return data;
}

void require_moderate(const Members& members, std::span<const double> values) {
    double heaviest = 1;
    for (const double weight : members.options().weights) heaviest = std::max(heaviest, weight);
    const double limit = 1e100 / std::sqrt(heaviest);
    for (const double value : values) {
        if (std::abs(value) > limit) fail("the value {} is too large to average; the limit is {:g}", value, limit);
    }
}

Averager::Averager(const Members& members)
    : members_(members), by_length_(sorted_by_length(members.data(), 0, members.size())) {
    const KernelOptions& options = members.scaled_options();
    for (std::size_t left = choose_threads(members.options().threads); left > 0; --left)
        aligners_.emplace_back(members.scaled(), options.window, options.isa);
}

std::size_t Averager::move(std::span<Centre> centres, std::span<const Neighbour> nearest, std::size_t rounds,
                           const Progress& progress) {
    std::vector<Indices> groups(centres.size());
    for (const std::size_t position : by_length_) groups[nearest[position].index].push_back(position);
    std::vector<Share> shares = cut_into_shares(centres, groups);

    for (std::size_t round = 0; round < rounds; ++round) {
        const auto add_share = [&](std::size_t task, std::size_t thread, const Progress& poll) {
            add_up(shares[task], centres[shares[task].centre], aligners_[thread], poll);
        };
        run_long_tasks(shares.size(), aligners_.size(), add_share, part_of(progress, round, rounds));
        std::vector<Share> moving;
        for (auto first = shares.begin(), last = first; first != shares.end(); first = last) {
            while (last != shares.end() && last->centre == first->centre) ++last;
            if (settle({first, last}, centres[first->centre])) std::move(first, last, std::back_inserter(moving));
        }
        if (moving.empty()) return round;
        shares = std::move(moving);
    }
    return rounds;
}

std::vector<Averager::Share> Averager::cut_into_shares(std::span<const Centre> centres,
                                                       std::span<const Indices> groups) const {
    constexpr std::size_t fewest_cells = 1 << 17;
    constexpr std::size_t most_shares = 1024;
    const Dataset& data = members_.data();
    const Window& window = members_.options().window;
    std::vector<Share> shares;
    for (std::size_t centre = 0; centre < centres.size(); ++centre) {
        const std::span<const std::size_t> group = groups[centre];
        const std::size_t m = centres[centre].values.size() / data.dimensions();
        for (std::size_t checked = 0; const std::size_t position : group) {
            const std::size_t n = data.length(position);
            if (std::exchange(checked, n) != n && !band_of(window, m, n).is_connected())
                members_.refuse_pathless(position, fmt::format("a centre of {}", m));
        }
        const Band middle = band_of(window, m, data.length(group[group.size() / 2]));
        const std::size_t unit = is_too_long_for_lanes(middle) ? 1 : most_lanes;
        const std::size_t size = unit * (1 + fewest_cells / middle.cells() + group.size() / (unit * most_shares));
        for (std::size_t first = 0; first < group.size(); first += size)
            shares.push_back({centre, group.subspan(first, std::min(size, group.size() - first))});
    }
    return shares;
}

void Averager::add_up(Share& share, const Centre& centre, Aligner& aligner, const Progress& progress) const {
    const Dataset& data = members_.data();
    const std::size_t dimensions = data.dimensions();
    const std::size_t m = centre.values.size() / dimensions;
    share.sums.assign(m * (1 + dimensions), 0);
    share.starts.assign(data.kind() == Dataset::Kind::sketches ? m : 0, 0);
    const auto add_path = [&](std::size_t position, Path path) {
        const double weight = members_.weights()[position];
        with_dimensions<Cost::squared, 2>(dimensions, [&](auto cost) {
            path.for_each([=, values = data[position].values.data(), all_sums = share.sums.data()](Link link, Link) {
                double* const sums = all_sums + link.i() * (1 + cost.dimensions());
                const double* const point = values + link.j() * cost.dimensions();
                sums[0] += weight;
                for (std::size_t d = 0; d < cost.dimensions(); ++d) sums[1 + d] += weight * point[d];
            });
        });
        if (share.starts.empty()) return;
        // A stroke starts at the first point of the centre that its own first point is aligned with.
        path.for_each([&, flags = data.stroke_starts(position)](Link link, Link before) {
            if (flags[link.j()] * (link.j() - before.j()) != 0) share.starts[link.i()] += weight;
        });
    };
    std::vector<double> storage;
    aligner.align(members_.scale({centre.values, dimensions}, storage), share.positions, add_path, progress);
}

bool Averager::settle(std::span<Share> shares, Centre& centre) const {
    Share& total = shares.front();
    for (const Share& share : shares.subspan(1)) {
        for (std::size_t at = 0; at < total.sums.size(); ++at) total.sums[at] += share.sums[at];
        for (std::size_t at = 0; at < total.starts.size(); ++at) total.starts[at] += share.starts[at];
    }
    const std::size_t dimensions = members_.data().dimensions();
    bool moved = false;
    for (std::size_t i = 0; i * dimensions < centre.values.size(); ++i) {
        const double* const sums = &total.sums[i * (1 + dimensions)];
        for (std::size_t d = 0; d < dimensions; ++d) {
            const double mean = sums[1 + d] / sums[0];
            moved |= std::exchange(centre.values[i * dimensions + d], mean) != mean;
        }
    }
    if (total.starts.empty()) return moved;
    double weight = 0;
    for (const Share& share : shares) {
        for (const std::size_t position : share.positions) weight += members_.weights()[position];
    }
    centre.stroke_starts.resize(total.starts.size());
    for (std::size_t i = 0; i < total.starts.size(); ++i) centre.stroke_starts[i] = 2 * total.starts[i] > weight;
    return moved;
}

}  // namespace sketchwarp::clustering
