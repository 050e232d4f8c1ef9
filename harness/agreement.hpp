// A foreign kernel's neighbours beside the exact ones.
#pragma once

#include "harness/foreign.hpp"

namespace sketchwarp::harness {

struct Agreement {
    /// The share of its neighbours that are truly no farther than the k-th nearest. So it may break ties as it likes.
    double recall = 1;
    /// The mean of |its distance - the exact one| / the exact one, rank by rank, where the exact one is not 0.
    double relative_error = 0;
    /// The first place where it is not right to nine digits. Empty if there is none.
    std::string difference{};
};

/// Throws Error unless each query was given k different references, with distances that are numbers.
Agreement compare_neighbours(const SearchJob& job, const SearchResult& given, const SearchResult& exact);

}  // namespace sketchwarp::harness
