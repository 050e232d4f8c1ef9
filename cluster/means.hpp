// k-means under DTW.
#pragma once

#include "cluster/averager.hpp"
#include "sketchwarp/cluster/clusters.hpp"

namespace sketchwarp::clustering {

/// k members that lie far apart, by greedy k-means++. Throws UsageError if fewer are distinct.
std::vector<Centre> spread_out_seeds(const Members& members, std::size_t k, Random& random, const Progress& progress);

/// Lloyd's rounds from these centres.
Clusters find_means(const Members& members, std::vector<Centre> centres, const ClusterOptions& how,
                    const Progress& progress);

}  // namespace sketchwarp::clustering
