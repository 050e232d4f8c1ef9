#include "search/subsequences/scan.hpp"

#include "core/rescale.hpp"

namespace sketchwarp::subsequences {

Series Settings::prepared(Series series, std::vector<double>& storage) const {
    if (!znorm) return series;
    const std::size_t length = series.length();
    storage.resize(series.values.size() + length);
    const std::span channel = std::span(storage).last(length);
    for (std::size_t d = 0; d < series.dimensions; ++d) {
        for (std::size_t i = 0; i < length; ++i) channel[i] = series.point(i)[d];
        z_normalise(channel);
        for (std::size_t i = 0; i < length; ++i) storage[i * series.dimensions + d] = channel[i];
    }
    return {std::span(storage).first(series.values.size()), series.dimensions};
}

}  // namespace sketchwarp::subsequences
