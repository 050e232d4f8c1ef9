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

}  // namespace sketchwarp
