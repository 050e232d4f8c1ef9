#include <algorithm>

#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

Work& Work::operator+=(const Work& other) {
    candidates += other.candidates;
    dropped_by_kim += other.dropped_by_kim;
    dropped_by_keogh += other.dropped_by_keogh;
    dropped_by_filter += other.dropped_by_filter;
    abandoned += other.abandoned;
    completed += other.completed;
    cells += other.cells;
    queue_operations += other.queue_operations;
    bytes = std::max(bytes, other.bytes);
    return *this;
}

void KernelIndex::all_distances(std::span<const Series> queries, std::span<double> distances, Work& work) const {
    const std::size_t references = distances.size() / queries.size();
    for (std::size_t q = 0; q < queries.size(); ++q) {
        NeighbourQueue queue(references);
        search(queries.subspan(q, 1), {&queue, 1}, {}, work);
        for (const auto [distance, index] : std::move(queue).sorted()) distances[q * references + index] = distance;
    }
}

}  // namespace sketchwarp
