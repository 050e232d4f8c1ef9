// Groups of similar series, each about a centre. A seed gives the same bits on every instruction set and thread count.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sketchwarp/dataset.hpp"
#include "sketchwarp/neighbour_queue.hpp"
#include "sketchwarp/options.hpp"
#include "sketchwarp/progress.hpp"
#include "sketchwarp/value.hpp"

namespace sketchwarp {

enum class ClusterMethod {
    /// k-means, seeded by greedy k-means++. Its centres are averages, so it takes the options that `average` does.
    means,
    /// Centres that are themselves series, under any distance, by FasterPAM (Schubert and Rousseeuw, 2021).
    medoids,
};

std::string_view name_of(ClusterMethod method);

/// Throws UsageError for an unknown name.
ClusterMethod parse_cluster_method(std::string_view name);

struct ClusterOptions {
    ClusterMethod method = ClusterMethod::means;
    std::uint64_t seed = 1;
    /// Of this many starts, the one that ends with the least cost wins.
    std::size_t restarts = 10;
    /// The most for each start. A round of medoids tries each series in the place of each medoid.
    std::size_t rounds = 100;
    /// Each start works on its own sample of this many series, and is judged on one 20 times as large; the best means
    /// then go on with all. By default it is all of up to 8,192, and otherwise 2,000, or 10 k if that is more.
    std::optional<std::size_t> sample{};
    /// None, or how much each series counts. One of weight 0 is given a cluster, but shapes none.
    std::span<const double> series_weights{};

    /// A round of means gives each centre this many rounds of `average`, and then each series its nearest centre.
    std::size_t averaging_rounds = 3;
    /// Means stop once a round lowers the cost by no more than this share of it.
    double tolerance = 1e-4;
    /// If set, means have one start, at these k centres.
    const Dataset* start = nullptr;
};

struct Clusters {
    /// Each is labelled with its number, from 0.
    Dataset centres;
    /// For medoids, the index of each centre in the data.
    std::vector<std::size_t> medoids{};
    /// For each series, its cluster and the distance to that centre. It is the nearest, and the first of equals, except
    /// that a medoid is always in its own. No cluster is empty.
    std::vector<Neighbour> nearest{};
    /// The weighted sum of those distances.
    double cost = 0;
    std::size_t rounds = 0;
    /// The size of the samples, or 0 if there were none.
    std::size_t sample = 0;
};

inline constexpr std::size_t usual_silhouette_sample = 1000;

struct Silhouette {
    /// Undefined for one cluster, and where a distance is negative or infinite.
    Value value;
    /// The size of the sample that it is of, or 0 if it is of all the series.
    std::size_t sample = 0;
};

/// Clusters one data set for one k after another, and keeps the matrix of distances between them. Not for several
/// threads at once.
class Clusterer {
public:
    /// The data and any start must outlive it. Throws Error if there are no series, and UsageError for bad options.
    explicit Clusterer(const Dataset& data, const ClusterOptions& how = {}, const Options& options = {});
    explicit Clusterer(Dataset&&, const ClusterOptions& = {}, const Options& = {}) = delete;
    ~Clusterer();

    /// With the cost filled in.
    const Options& options() const;

    /// Throws UsageError unless k is from 1 to the number of distinct series, where two at a distance of 0 count as
    /// one. Throws Error if the steps or the window leave a pair that matters no path.
    Clusters find(std::size_t k, const Progress& progress = {});

    /// Of clusters that `find` gave; each series of a weight above 0 counts once. It takes all pairs, so it is of a
    /// seeded sample of at most `most` series, unless the whole matrix is at hand, as after medoids.
    Silhouette silhouette(const Clusters& clusters, std::size_t most = usual_silhouette_sample,
                          const Progress& progress = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// What `Index(centres).search(data, 1)` gives, but sooner for many series and few centres. Throws Error if a series
/// has no path to any centre.
std::vector<Neighbour> nearest_centres(const Dataset& data, const Dataset& centres, const Options& options = {},
                                       const Progress& progress = {});

}  // namespace sketchwarp
