#include "harness/oracle.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "elastic/engines/stepped.hpp"

namespace sketchwarp::harness {
namespace {

constexpr double cell_budget = 5e7;
/// A larger matrix would take too much memory, so such a pair goes to the rolling row, if that takes its steps.
constexpr std::size_t max_naive_cells = 50'000'000;

/// About `wanted` of the indices below `size`, evenly spread; at least one.
std::vector<std::size_t> spread_over(std::size_t size, double wanted) {
    const auto count = static_cast<std::size_t>(std::clamp(wanted, 1.0, static_cast<double>(size)));
    std::vector<std::size_t> indices(count);
    for (std::size_t i = 0; i < count; ++i) indices[i] = (2 * i + 1) * size / (2 * count);
    return indices;
}

}  // namespace

Oracle::Oracle(const DatasetPair& data, const Options& options, std::size_t k) : options_(options) {
    options_.threads = 1;
    options_.isa.reset();
    const auto size = [](std::size_t count) { return static_cast<double>(count); };
    const double cells_per_query = size(data.queries.points()) / size(data.queries.size()) *
                                   size(data.references.points() * data.references.dimensions());
    const double affordable = cell_budget / cells_per_query;
    const std::vector<std::size_t> among =
        spread_over(data.references.size(), affordable * size(data.references.size()));
    for (const std::size_t query : spread_over(data.queries.size(), affordable))
        answers_.push_back({query, search(data, query, among, std::min(k, among.size()))});
    pairs_ = answers_.size() * among.size();
}

void Oracle::check(const DatasetPair& data, const SearchResult& result) const {
    for (const Answer& answer : answers_) {
        const std::vector<Neighbour> given = result.sums_of(answer.query);
        if (std::ranges::equal(given, answer.nearest)) continue;
        std::vector<std::size_t> among;
        for (const std::span<const Neighbour> neighbours : {std::span(given), std::span(answer.nearest)}) {
            for (const Neighbour& neighbour : neighbours) among.push_back(neighbour.index);
        }
        std::ranges::sort(among);
        among.erase(std::unique(among.begin(), among.end()), among.end());
        if (among.size() < given.size() || among.back() >= data.references.size())
            fail("wrong answer: query {} has fewer than {} different neighbours", answer.query, given.size());
        const std::vector<Neighbour> right = search(data, answer.query, among, given.size());
        const auto [wrong, expected] = std::ranges::mismatch(given, right);
        if (wrong == given.end()) continue;
        fail("wrong answer: query {} has reference {} with the sum {} in rank {}, where the oracle has {} with {}",
             answer.query, wrong->index, wrong->distance, wrong - given.begin() + 1, expected->index,
             expected->distance);
    }
}

std::vector<Neighbour> Oracle::search(const DatasetPair& data, std::size_t query, const std::vector<std::size_t>& among,
                                      std::size_t k) const {
    const Dataset references = data.references.select(among);
    const auto fits = [&](std::size_t index) {
        return data.references.length(index) * data.queries.length(query) <= max_naive_cells;
    };
    const bool is_naive = has_long_steps(options_.steps) || std::ranges::all_of(among, fits);
    const Index index(references, options_, find_kernel(is_naive ? "naive" : "rolling-row"));
    std::vector<Neighbour> nearest = index.search_sums(data.queries.select({&query, 1}), k).neighbours;
    for (Neighbour& neighbour : nearest) neighbour.index = among[neighbour.index];
    return nearest;
}

}  // namespace sketchwarp::harness
