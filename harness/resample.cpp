#include "harness/resample.hpp"

#include <map>
#include <numeric>

#include "core/random.hpp"

namespace sketchwarp::harness {

DatasetPair draw_split(const DatasetPair& given, std::uint64_t seed) {
    std::map<std::string, std::ptrdiff_t> places_left;
    for (const std::string& label : given.references.labels()) ++places_left[label];
    std::vector<std::size_t> pool(given.references.size() + given.queries.size());
    std::iota(pool.begin(), pool.end(), 0);
    Random(seed).shuffle(pool);

    const Dataset none(given.references.dimensions(), given.references.kind());
    DatasetPair drawn{none, none};
    for (const std::size_t position : pool) {
        const bool was_reference = position < given.references.size();
        const Dataset& from = was_reference ? given.references : given.queries;
        const std::size_t index = was_reference ? position : position - given.references.size();
        Dataset& to = --places_left[from.label(index)] >= 0 ? drawn.references : drawn.queries;
        to.add(from[index].values, from.label(index), from.stroke_starts(index));
    }
    return drawn;
}

}  // namespace sketchwarp::harness
