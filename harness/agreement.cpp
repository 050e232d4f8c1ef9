#include "harness/agreement.hpp"

#include <cmath>
#include <set>

#include "core/fail.hpp"

namespace sketchwarp::harness {
namespace {

void require_neighbours(std::span<const Neighbour> given, std::size_t query, std::size_t references) {
    std::set<std::size_t> seen;
    for (const auto [distance, index] : given) {
        if (index >= references) fail("query {} was given a reference that does not exist", query);
        if (!seen.insert(index).second) fail("query {} was given reference {} twice", query, index);
        if (std::isnan(distance)) fail("query {} was given a distance that is not a number", query);
    }
}

}  // namespace

Agreement compare_neighbours(const SearchJob& job, const SearchResult& given, const SearchResult& exact) {
    const auto& [references, queries] = std::tie(job.data.references, job.data.queries);
    Agreement agreement;
    double found = 0;
    double errors = 0;
    double compared = 0;
    for (std::size_t query = 0; query < queries.size(); ++query) {
        require_neighbours(given.of(query), query, references.size());
        for (std::size_t rank = 0; rank < job.k; ++rank) {
            const Neighbour own = given.of(query)[rank];
            const Neighbour right = exact.of(query)[rank];
            const double truly = own.index == right.index
                                     ? right.distance
                                     : distance_or_infinity(queries[query], references[own.index], job.options);
            const double scale =
                cancelling_scale(job.options.measure, queries.length(query), references.length(own.index));
            const double farthest = exact.of(query).back().distance;
            found += truly <= farthest || agrees_to_nine_digits(truly, farthest, scale) ? 1 : 0;
            if (right.distance != 0 && std::isfinite(right.distance)) {
                errors += std::abs((own.distance - right.distance) / right.distance);
                ++compared;
            }
            if (!agreement.difference.empty()) continue;
            if (!agrees_to_nine_digits(own.distance, truly, scale)) {
                agreement.difference = fmt::format("it gave {} for query {} and reference {}, whose distance is {}",
                                                   own.distance, query, own.index, truly);
            } else if (!agrees_to_nine_digits(truly, right.distance, scale)) {
                agreement.difference = fmt::format("in rank {} of query {} it has reference {} at {}, and not {} at {}",
                                                   rank + 1, query, own.index, truly, right.index, right.distance);
            }
        }
    }
    agreement.recall = found / static_cast<double>(given.neighbours.size());
    agreement.relative_error = compared > 0 ? errors / compared : 0;
    return agreement;
}

}  // namespace sketchwarp::harness
