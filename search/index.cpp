#include <algorithm>

#include "core/fail.hpp"
#include "core/finite.hpp"
#include "core/parallel.hpp"
#include "core/quotient.hpp"
#include "elastic/overflow.hpp"
#include "elastic/readout.hpp"
#include "kernels/composed.hpp"
#include "search/arguments.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp {
namespace {

/// How a search is cut into tasks: each is one tile of queries against one share of the references. If those would be
/// too long for progress to move, the shares are cut again, into rounds that follow one another.
struct TaskPlan {
    std::size_t tile = 1;
    std::size_t tiles = 1;
    std::size_t shares = 1;
    std::size_t rounds = 1;
};

TaskPlan plan_search(std::span<const Series> queries, const Dataset& references, std::size_t best_tile,
                     std::size_t threads) {
    constexpr double most_cells_per_task = 5e10;
    constexpr double fewest_cells_per_share = 1e6;

    double cells = 0;
    for (const Series& query : queries) cells += static_cast<double>(query.length() * references.points());
    const auto long_tasks = static_cast<std::size_t>(cells / most_cells_per_task);
    TaskPlan plan;
    if (best_tile > KernelIndex::usual_tile && queries.size() >= KernelIndex::usual_tile * threads) {
        plan.tile = divided_up(queries.size(), threads * divided_up(queries.size(), threads * best_tile));
        plan.tiles = divided_up(queries.size(), plan.tile);
        plan.rounds = std::min(1 + long_tasks / plan.tiles, references.size());
        return plan;
    }
    // A tile reuses references while they are in cache; small tiles even out the threads and keep progress moving.
    constexpr std::size_t tasks_per_thread = 16;
    const std::size_t tasks = std::max(threads * tasks_per_thread, long_tasks);
    plan.tile = std::clamp<std::size_t>(queries.size() / tasks, 1, best_tile);
    plan.tiles = divided_up(queries.size(), plan.tile);
    // Each share has its own cutoff and so prunes less: split the references only when the queries are too few.
    const std::size_t wanted = cells > fewest_cells_per_share * static_cast<double>(threads) ? threads : 1;
    plan.shares = std::min(divided_up(wanted, plan.tiles), references.size());
    return plan;
}

}  // namespace

Cost default_cost(const Dataset& data) { return Distance::of({}, data.kind()).cost; }

Index::Index(const Dataset& references, const Options& options) : Index(references, options, kernel_of(options)) {}

Index::Index(const Dataset& references, const Options& options, const Kernel& kernel)
    : references_(&references),
      options_(resolve(options, references.kind())),
      threads_(choose_threads(options.threads)) {
    if (references.empty()) fail("there are no references to search");
    prepared_ = prepare_index(kernel, references, options_);
}

std::vector<Neighbour> SearchResult::sums_of(std::size_t query) const {
    std::vector<Neighbour> undivided(of(query).begin(), of(query).end());
    if (sums.empty()) return undivided;
    for (std::size_t rank = 0; rank < k; ++rank) undivided[rank].distance = sums[query * k + rank];
    return undivided;
}

void sums_to_distances(SearchResult& result, const Distance& distance, std::size_t dimensions,
                       std::size_t first_query) {
    for (std::size_t place = 0; place < result.neighbours.size(); ++place) {
        const auto [sum, index] = result.neighbours[place];
        if (has_overflowed(sum, distance))
            throw Overflow(fmt::format("query {}", first_query + place / result.k), fmt::format("reference {}", index));
    }
    const double divide_by = divisor(distance, dimensions);
    if (divide_by == 1) return;
    result.sums.reserve(result.neighbours.size());
    for (Neighbour& neighbour : result.neighbours) {
        result.sums.push_back(neighbour.distance);
        neighbour.distance /= divide_by;
    }
}

SearchResult Index::search(const Dataset& queries, std::size_t k, const Progress& progress) const {
    SearchResult result = search_sums(queries, k, progress);
    sums_to_distances(result, options_.distance(), queries.dimensions());
    return result;
}

std::vector<Neighbour> Index::search(Series query, std::size_t k) const {
    require_same_dimensions(query.dimensions, references_->dimensions());
    require_finite_points(query.values, query.dimensions, 0);
    SearchResult result = search_sums(std::span(&query, 1), k, {});
    sums_to_distances(result, options_.distance(), query.dimensions);
    return std::move(result.neighbours);
}

SearchResult Index::search_sums(const Dataset& queries, std::size_t k, const Progress& progress) const {
    require_same_dimensions(queries.dimensions(), references_->dimensions());
    return search_sums(views_of(queries), k, progress);
}

SearchResult Index::search_sums(std::span<const Series> queries, std::size_t k, const Progress& progress) const {
    require_valid_k(k, references_->size());
    if (queries.empty()) return {k, {}, {}};

    const TaskPlan plan = plan_search(queries, *references_, prepared_->best_tile(), threads_);

    // Each share writes its own k neighbours of a query; the slots that a small share leaves empty sort last.
    const std::size_t slots = plan.shares * k;
    std::vector<Neighbour> found(queries.size() * slots, {infinity, references_->size()});
    std::vector<Work> work(threads_);
    const auto search_tile = [&](std::size_t round, std::size_t task, Work& done) {
        const std::size_t first = task / plan.shares * plan.tile;
        const std::size_t share = task % plan.shares;
        const auto tile = queries.subspan(first, std::min(plan.tile, queries.size() - first));
        const auto slots_of = [&](std::size_t q) {
            return std::span(found).subspan((first + q) * slots + share * k, k);
        };
        std::vector<NeighbourQueue> queues(tile.size(), NeighbourQueue(k));
        for (std::size_t q = 0; round > 0 && q < tile.size(); ++q) {
            for (const Neighbour& earlier : slots_of(q)) {
                if (earlier.index < references_->size()) queues[q].offer(earlier);
            }
        }
        prepared_->search(tile, queues, {round * plan.shares + share, plan.rounds * plan.shares}, done);
        for (std::size_t q = 0; q < tile.size(); ++q) {
            done.queue_operations += queues[q].comparisons();
            std::ranges::copy(std::move(queues[q]).sorted(), slots_of(q).begin());
        }
    };
    for (std::size_t round = 0; round < plan.rounds; ++round) {
        const auto run_task = [&](std::size_t task, std::size_t thread) {
            Work done;
            search_tile(round, task, done);
            work[thread] += done;
        };
        parallel_for(plan.tiles * plan.shares, threads_, run_task, [&](std::size_t done, std::size_t tasks) {
            if (progress) progress(round * tasks + done, plan.rounds * tasks);
        });
    }

    for (std::size_t q = 0; plan.shares > 1 && q < queries.size(); ++q) {
        Neighbour* const own = &found[q * slots];
        std::partial_sort(own, own + k, own + slots);
        if (q > 0) std::copy_n(own, k, &found[q * k]);
    }
    found.resize(queries.size() * k);

    SearchResult result{k, std::move(found), {.candidates = queries.size() * references_->size()}};
    for (const Work& share : work) result.work += share;
    return result;
}

}  // namespace sketchwarp
