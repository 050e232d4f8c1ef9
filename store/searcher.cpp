#include "store/searcher.hpp"

#include <numeric>

#include "core/parallel.hpp"
#include "core/quotient.hpp"
#include "kernels/composed.hpp"
#include "search/arguments.hpp"
#include "store/settings.hpp"

namespace sketchwarp::store {
namespace {

/// Queries of similar length, with the neighbours that they have so far.
class QueryGroup {
public:
    void add(Series query, std::size_t k) {
        queries_.push_back(query);
        queues_.emplace_back(k);
    }

    void search(const PreparedChunk& chunk, Share share, Work& work) {
        std::vector<double> ceilings(queues_.size());
        std::unique_lock lock(mutex_);
        std::ranges::transform(queues_, ceilings.begin(), &NeighbourQueue::cutoff);
        lock.unlock();
        const auto found = chunk.search(queries_, ceilings, queues_[0].capacity(), share, work);
        lock.lock();
        for (std::size_t q = 0; q < queues_.size(); ++q) {
            for (const Neighbour& neighbour : found[q]) queues_[q].offer(neighbour);
        }
    }

    NeighbourQueue& queue(std::size_t query) { return queues_[query]; }

private:
    std::vector<Series> queries_;
    std::mutex mutex_;
    std::vector<NeighbourQueue> queues_;
};

/// A chunk is prepared by the first of its tasks to start, and let go once the last has it.
struct Visit {
    std::mutex mutex;
    std::shared_ptr<const PreparedChunk> chunk;
    std::size_t tasks_started = 0;
};

/// Each task is one group of queries against one share of one chunk.
struct VisitPlan {
    std::size_t groups = 1;
    std::size_t shares = 1;
};

/// Threads take different chunks while there are enough, then different queries, and only then parts of a chunk.
VisitPlan plan_visits(const Dataset& queries, std::size_t chunks, std::size_t bytes_per_chunk, std::size_t threads) {
    constexpr std::size_t tasks_per_thread = 2;
    // Progress is told, and Ctrl-C heard, between tasks.
    constexpr double most_cells_per_task = 2e10;
    constexpr double fewest_cells_per_share = 5e7;
    // Of one chunk, at most.
    const double cells = static_cast<double>(queries.points()) * static_cast<double>(bytes_per_chunk) /
                         static_cast<double>(queries.dimensions());
    const std::size_t wanted = threads == 1 ? 1 : divided_up(threads * tasks_per_thread, chunks);
    const auto groups = static_cast<std::size_t>(
        std::min<double>(std::max<double>(cells / most_cells_per_task, wanted), queries.size()));
    const double shares = std::clamp<double>(cells / fewest_cells_per_share, 1, divided_up(threads, groups * chunks));
    return {groups, static_cast<std::size_t>(shares)};
}

}  // namespace

Searcher::Searcher(std::shared_ptr<const saved::Snapshot> index, IndexSettings settings, Shard shard)
    : index_(std::move(index)),
      settings_(std::move(settings)),
      model_(settings_.features.apply(index_->outline().dataset)),
      are_stored_(holds_features(*index_, settings_.features)),
      options_(resolve(settings_.options, model_.kind())),
      threads_(choose_threads(settings_.options.threads)),
      chunks_(plan_chunks(*index_, shard)),
      kept_(chunks_.size()) {
    require_fit(settings_.options, model_);
}

SearchResult Searcher::search_sums(const Dataset& queries, std::size_t k, const Progress& progress) const {
    require_valid_k(k, index_->size());
    if (queries.empty() || chunks_.empty()) return {queries.empty() ? k : 0, {}, {}};
    require_same_dimensions(queries.dimensions(), model_.dimensions());
    index_->require_unchanged();

    // A program that searches only once would pay for the memory and gain nothing.
    const bool keep = has_searched_.exchange(true);
    std::vector<Visit> visits(chunks_.size());
    const std::size_t bytes_per_chunk = bytes_of(*index_, chunks_[0]);
    const VisitPlan plan = plan_visits(queries, chunks_.size(), bytes_per_chunk, threads_);

    std::vector<std::size_t> order(queries.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](std::size_t query) { return queries.length(query); });
    std::vector<QueryGroup> groups(plan.groups);
    std::vector<std::pair<QueryGroup*, std::size_t>> places(queries.size());
    for (std::size_t group = 0, rank = 0; group < plan.groups; ++group) {
        for (std::size_t place = 0; rank < queries.size() * (group + 1) / plan.groups; ++rank) {
            groups[group].add(queries[order[rank]], k);
            places[order[rank]] = {&groups[group], place++};
        }
    }

    const std::size_t tasks_per_chunk = plan.groups * plan.shares;
    std::vector<Work> work(threads_);
    const auto run_task = [&](std::size_t task, std::size_t thread) {
        Visit& visit = visits[task / tasks_per_chunk];
        std::unique_lock lock(visit.mutex);
        if (!visit.chunk) visit.chunk = prepared(task / tasks_per_chunk, k, keep);
        const std::shared_ptr<const PreparedChunk> chunk = visit.chunk;
        if (++visit.tasks_started == tasks_per_chunk) visit.chunk.reset();
        lock.unlock();
        Work done{.candidates = task % tasks_per_chunk == 0 ? queries.size() * chunk->size() : 0};
        groups[task / plan.shares % plan.groups].search(*chunk, {task % plan.shares, plan.shares}, done);
        work[thread] += done;
    };
    parallel_for(chunks_.size() * tasks_per_chunk, threads_, run_task, progress);

    SearchResult result{k, {}, {}};
    for (const Work& done : work) result.work += done;
    for (const auto& [group, place] : places) result.k = std::min(result.k, group->queue(place).size());
    for (const auto& [group, place] : places)
        std::copy_n(std::move(group->queue(place)).sorted().begin(), result.k, std::back_inserter(result.neighbours));
    return result;
}

SearchResult Searcher::search(const Dataset& queries, std::size_t k, const Progress& progress) const {
    const Features& features = settings_.features;
    if (!queries.empty()) require_same_dimensions(queries.dimensions(), index_->description().dimensions);
    SearchResult result = features.is_raw() || queries.empty() ? search_sums(queries, k, progress)
                                                               : search_sums(features.apply(queries), k, progress);
    if (result.k < k) saved::fail_as_damaged(index_->name(), "the count of its series");
    sums_to_distances(result, distance(), model_.dimensions());
    return result;
}

std::shared_ptr<const PreparedChunk> Searcher::prepared(std::size_t chunk, std::size_t k, bool keep) const {
    constexpr std::size_t most_kept_bytes = std::size_t{1} << 30;
    std::unique_lock lock(kept_mutex_);
    if (kept_[chunk]) return kept_[chunk];
    lock.unlock();

    Preparation preparation{*index_, settings_.features, are_stored_, model_, kernel_of(settings_.options), options_};
    preparation.options.expected_k = k;
    auto made = std::make_shared<const PreparedChunk>(preparation, chunks_[chunk]);
    const std::size_t bytes = keep ? made->decoded_bytes() : 0;
    lock.lock();
    if (bytes > 0 && !kept_[chunk] && kept_bytes_ + bytes <= most_kept_bytes) {
        kept_[chunk] = made;
        kept_bytes_ += bytes;
    }
    return made;
}

void require_fit(const Options& options, const Dataset& model) {
    const KernelOptions resolved = resolve(options, model.kind());
    require_able(kernel_of(options), resolved.distance());
    const std::vector<double> point(model.dimensions());
    const Rewriting counts_the_weights(resolved, {point, point.size()}, false);
}

}  // namespace sketchwarp::store
