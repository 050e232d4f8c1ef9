#include "core/references.hpp"

#include <algorithm>
#include <numeric>

namespace sketchwarp {

References::References(const ByteSeries& bytes)
    : bytes_(bytes), points_(std::accumulate(bytes.lengths.begin(), bytes.lengths.end(), std::size_t{0})) {}

Series References::at(std::size_t index, std::vector<double>& storage) const {
    if (data_ != nullptr) return (*data_)[index];
    storage.resize(length(index) * dimensions());
    std::ranges::transform(bytes_.bytes.subspan(bytes_.starts[index] * dimensions(), storage.size()), storage.begin(),
                           [origin = bytes_.origin](std::uint8_t byte) { return origin + byte; });
    return {storage, dimensions()};
}

std::vector<std::size_t> sorted_by_length(const References& series, std::size_t first, std::size_t last) {
    // A counting sort: the longest length is at most the size of the data.
    std::size_t longest = 0;
    for (std::size_t index = first; index < last; ++index) longest = std::max(longest, series.length(index));
    std::vector<std::size_t> next(longest + 2);
    for (std::size_t index = first; index < last; ++index) ++next[series.length(index) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<std::size_t> order(last - first);
    for (std::size_t index = first; index < last; ++index) order[next[series.length(index)]++] = index;
    return order;
}

Dataset dataset_of(std::span<const Series> series) {
    Dataset copy(series.front().dimensions);
    for (const Series& each : series) copy.add(each.values);
    return copy;
}

}  // namespace sketchwarp
