// Medoids, from all the distances between the members.
#pragma once

#include "cluster/members.hpp"

namespace sketchwarp::clustering {

class DistanceTable {
public:
    DistanceTable(const Members& members, const Progress& progress);

    /// The distance from each member to this one.
    std::span<const double> to(std::size_t member) const {
        return std::span(distances_).subspan(member * size_, size_);
    }

    /// Throws Error if a pair has no path.
    void require_paths(const Members& members) const;

    /// Whether every distance is finite, and none is negative.
    bool is_plain() const;

private:
    std::size_t size_;
    std::vector<double> distances_;
};

/// The member with the least weighted sum of distances from the others, and the first of equals.
std::size_t medoid_of(const Members& members, const DistanceTable& table);

struct Medoids {
    /// Positions among the members, ascending.
    Indices positions;
    double cost = 0;
    std::size_t rounds = 0;
};

/// From k distinct members at random, swaps a medoid for another member whenever that lowers the cost, until no swap
/// does or the rounds are over. A round takes O(N²) time. The distances must be finite. Throws UsageError if fewer than
/// k members are distinct.
Medoids find_medoids(const Members& members, const DistanceTable& table, std::size_t k, std::size_t rounds,
                     Random& random, const Progress& progress);

}  // namespace sketchwarp::clustering
