// Averages and clusters.
#include "sketchwarp/cluster/clusters.hpp"

#include "python/native/bindings.hpp"
#include "sketchwarp/cluster/average.hpp"

namespace sketchwarp::python {
namespace {

nb::tuple columns_of_nearest(std::span<const Neighbour> nearest) {
    return nb::make_tuple(column<std::int64_t>(nearest, &Neighbour::index),
                          column<double>(nearest, &Neighbour::distance));
}

/// The start is the first of `given`, if that has any.
Dataset find_average(const Dataset& data, const Options& options, const In<double>& weights, std::string_view start,
                     const Dataset& given, std::optional<std::size_t> length, std::size_t rounds) {
    const AverageOptions how{parse_average_start(start), given.empty() ? std::nullopt : std::optional(given[0]), length,
                             rounds, span_of(weights)};
    return without_gil([&] { return average(data, how, options, interruptions()).centre; });
}

nb::tuple find_clusters(const Dataset& data, const Options& options, const In<double>& weights, std::size_t k,
                        std::string_view method, std::uint64_t seed, std::size_t restarts, std::size_t rounds,
                        std::optional<std::size_t> sample, std::size_t averaging_rounds, double tolerance,
                        const Dataset* start) {
    const ClusterOptions how{parse_cluster_method(method),
                             seed,
                             restarts,
                             rounds,
                             sample,
                             span_of(weights),
                             averaging_rounds,
                             tolerance,
                             start};
    Clusters found = without_gil([&] { return Clusterer(data, how, options).find(k, interruptions()); });
    return nb::make_tuple(std::move(found.centres), column<std::int64_t>(found.medoids, std::identity()),
                          columns_of_nearest(found.nearest), found.cost, found.rounds, found.sample);
}

nb::tuple find_nearest_centres(const Dataset& data, const Dataset& centres, const Options& options) {
    return columns_of_nearest(without_gil([&] { return nearest_centres(data, centres, options, interruptions()); }));
}

}  // namespace

void bind_clusters(nb::module_& module) {
    const nb::arg any;
    module.def("average", find_average, any, any, any, any, any, nb::arg().none(), any);
    module.def("find_clusters", find_clusters, any, any, any, any, any, any, any, any, nb::arg().none(), any, any,
               nb::arg().none());
    module.def("nearest_centres", find_nearest_centres);
}

}  // namespace sketchwarp::python
