#include "sketchwarp/cluster/average.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "cluster/averager.hpp"
#include "cluster/medoids.hpp"
#include "cluster/nearest.hpp"
#include "core/fail.hpp"
#include "core/finite.hpp"
#include "core/text.hpp"
#include "search/arguments.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace clustering {
namespace {

/// Linear in time. It is one stroke, unless its length stays.
Centre stretched(Centre centre, std::size_t dimensions, std::size_t length) {
    const std::size_t last = centre.values.size() / dimensions - 1;
    if (length == last + 1) return centre;
    std::vector<double> values(length * dimensions);
    for (std::size_t i = 0; i < length; ++i) {
        const double place = static_cast<double>(i * last) / static_cast<double>(std::max<std::size_t>(length - 1, 1));
        const auto before = static_cast<std::size_t>(place);
        for (std::size_t d = 0; d < dimensions; ++d) {
            values[i * dimensions + d] = std::lerp(centre.values[before * dimensions + d],
                                                   centre.values[std::min(before + 1, last) * dimensions + d],
                                                   place - static_cast<double>(before));
        }
    }
    return {std::move(values)};
}

Centre mean_start(const Members& members, std::optional<std::size_t> given_length) {
    const Dataset& data = members.data();
    const std::size_t length = given_length.value_or((data.points() + data.size() / 2) / data.size());
    std::vector<double> sums(length * data.dimensions());
    double total = 0;
    for (std::size_t position = 0; position < data.size(); ++position) {
        const double weight = members.weights()[position];
        const Centre member = stretched(Centre::of(data, position), data.dimensions(), length);
        for (std::size_t at = 0; at < sums.size(); ++at) sums[at] += weight * member.values[at];
        total += weight;
    }
    for (double& sum : sums) sum /= total;
    return {std::move(sums)};
}

Centre medoid_start(const Members& members, const Progress& progress) {
    Random random(1);
    const Members sample = members.subset(first_sorted(shuffled_below(members.size(), random), most_medoid_candidates));
    return Centre::of(sample.data(), medoid_of(sample, {sample, progress}));
}

Centre start_of(const Members& members, const AverageOptions& how, const Progress& progress) {
    const std::size_t dimensions = members.data().dimensions();
    Centre start;
    if (how.given_start) {
        const std::span<const double> values = how.given_start->values;
        require_same_dimensions(dimensions, how.given_start->dimensions);
        if (values.empty() || values.size() % dimensions != 0 || !all_finite(values))
            fail("the start must be one or more whole, finite points");
        require_moderate(members, values);
        start.values.assign(values.begin(), values.end());
    } else {
        start = how.start == AverageStart::mean ? mean_start(members, how.length) : medoid_start(members, progress);
    }
    return how.length ? stretched(std::move(start), dimensions, *how.length) : start;
}

Average average_of(const Members& members, const AverageOptions& how, const Progress& progress) {
    constexpr std::size_t longest = 100'000'000;
    if (how.length && (*how.length == 0 || *how.length > longest))
        fail<UsageError>("the length of an average must be from 1 to {}, not {}", longest, *how.length);
    require_moderate(members, members.data().values());

    Centre centre = start_of(members, how, part_of(progress, 0, 2));
    const std::vector<Neighbour> all_in_one(members.size(), {0, 0});
    const std::size_t rounds = Averager(members).move({&centre, 1}, all_in_one, how.rounds, part_of(progress, 1, 2));

    Average found{dataset_of({&centre, 1}, members.data()), members.origins(), 0, rounds};
    const auto labels = members.data().labels();
    found.centre.set_label(0, std::equal(labels.begin() + 1, labels.end(), labels.begin()) ? labels[0] : "");
    found.cost = members.cost_of(assign(members, found.centre, {}, part_of(progress, 999, 1000)));
    return found;
}

/// What the options ask for that no mean of aligned points would lower. Empty if there is nothing.
std::string beyond_averages(const Options& options) {
    if (!options.measure.is_dtw()) return fmt::format("the measure {}", options.measure.name());
    if (options.cost.value_or(Cost::squared) != Cost::squared)
        return fmt::format("the cost {}", name_of(*options.cost));
    if (options.steps != Steps::symmetric1) return fmt::format("the steps {}", name_of(options.steps));
    if (options.normalised) return "a normalised distance";
    if (options.independent) return "independent channels";
    return options.own_kernel ? "a plug-in" : "";
}

}  // namespace
}  // namespace clustering

AverageStart parse_average_start(std::string_view name) {
    return static_cast<AverageStart>(find_name("start", name, std::array<std::string_view, 2>{"medoid", "mean"}));
}

Options options_for_averages(Options options) {
    if (const std::string asked = clustering::beyond_averages(options); !asked.empty())
        fail<UsageError>("an average is of plain dtw under the squared cost, so it cannot take {}; medoids can", asked);
    options.cost = Cost::squared;
    return options;
}

Average average(const Dataset& data, const AverageOptions& how, const Options& options, const Progress& progress) {
    return clustering::average_of({data, how.series_weights, options_for_averages(options)}, how, progress);
}

std::vector<Average> average_classes(const Dataset& data, const AverageOptions& how, const Options& options,
                                     const Progress& progress) {
    const clustering::Members members(data, how.series_weights, options_for_averages(options));
    for (std::size_t index = 0; index < data.size(); ++index) {
        if (data.label(index).empty()) fail("series {} has no label, so it is of no class", index);
    }
    const Classes classes = find_classes(data.labels());
    std::vector<clustering::Indices> groups(classes.names.size());
    for (std::size_t position = 0; position < members.size(); ++position)
        groups[classes.of[members.origin(position)]].push_back(position);
    std::vector<Average> averages;
    for (std::size_t c = 0; c < groups.size(); ++c) {
        if (groups[c].empty()) fail<UsageError>("the weight of every series of class '{}' is zero", classes.names[c]);
        averages.push_back(
            clustering::average_of(members.subset(groups[c]), how, clustering::part_of(progress, c, groups.size())));
    }
    return averages;
}

}  // namespace sketchwarp
