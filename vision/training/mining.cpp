#include "vision/training/mining.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "vision/scanner.hpp"
#include "vision/training/hash.hpp"

namespace sketchwarp::vision {
namespace {

/// Slices are scanned in random order, this many at a time, until `excess` times the windows that are wanted have
/// passed. Such windows come in clumps, and the excess keeps the sample varied.
constexpr std::size_t slices_per_batch = 256;
constexpr std::size_t excess = 30;

struct Source {
    const Image* image;
    Slice slice;
};

/// The windows with the lowest tickets are a uniform sample, whatever the order in which they were found.
struct Candidate {
    std::uint64_t ticket;
    std::size_t source;
    int column;
    int row;

    bool operator<(const Candidate& other) const {
        return std::tie(ticket, source, column, row) < std::tie(other.ticket, other.source, other.column, other.row);
    }
};

void keep_lowest(std::vector<Candidate>& candidates, std::size_t count) {
    if (candidates.size() <= count) return;
    std::nth_element(candidates.begin(), candidates.begin() + static_cast<std::ptrdiff_t>(count), candidates.end());
    candidates.resize(count);
}

std::vector<Source> shuffled_sources(std::span<const Image* const> backgrounds, Size window, std::uint64_t seed) {
    std::vector<Source> sources;
    for (const Image* image : backgrounds) {
        for (const Slice& slice : plan_slices({image->width, image->height}, window, {}))
            sources.push_back({image, slice});
    }
    Random(seed).shuffle(sources);
    return sources;
}

/// One thread's findings.
struct Finds {
    TileScratch scratch;
    std::vector<Candidate> candidates;
    std::size_t passed = 0;
};

}  // namespace

MinedNegatives mine_negatives(const Cascade& cascade, std::span<const Image* const> backgrounds, std::size_t wanted,
                              std::uint64_t seed, std::size_t threads) {
    const Stage open_stage{{Tree(1)}, 0};
    const Scanner scanner(cascade.stages.empty() ? Cascade{cascade.window, {open_stage}} : cascade);
    const std::vector<Source> sources = shuffled_sources(backgrounds, cascade.window, seed);
    const Isa isa = choose_isa({});

    std::vector<Finds> finds(choose_threads(threads));
    std::size_t passed = 0;
    double windows = 0;
    for (std::size_t first = 0; first < sources.size() && passed < excess * wanted; first += slices_per_batch) {
        const auto batch = std::span(sources).subspan(first, std::min(slices_per_batch, sources.size() - first));
        parallel_for(batch.size(), threads, [&](std::size_t task, std::size_t thread) {
            Finds& own = finds[thread];
            const std::uint64_t slice_seed = mixed(seed, first + task);
            for (const PassedWindow& survivor :
                 scanner.scan(*batch[task].image, batch[task].slice, isa, own.scratch).passed) {
                own.candidates.push_back({mixed(mixed(slice_seed, survivor.row), survivor.column), first + task,
                                          survivor.column, survivor.row});
                ++own.passed;
            }
            if (own.candidates.size() > 4 * wanted) keep_lowest(own.candidates, wanted);
        });
        for (Finds& own : finds) passed += std::exchange(own.passed, 0);
        for (const Source& source : batch)
            windows += static_cast<double>(source.slice.rows) * source.slice.level.columns;
    }

    std::vector<Candidate> chosen;
    for (const Finds& own : finds) chosen.insert(chosen.end(), own.candidates.begin(), own.candidates.end());
    keep_lowest(chosen, wanted);
    std::sort(chosen.begin(), chosen.end());

    MinedNegatives mined{{}, static_cast<double>(passed) / std::max(windows, 1.0)};
    for (const Candidate& candidate : chosen) {
        const Source& source = sources[candidate.source];
        const Level& level = source.slice.level;
        mined.patches.push_back(resized_part(*source.image, level.size, candidate.column * level.step,
                                             candidate.row * level.step, cascade.window));
    }
    return mined;
}

}  // namespace sketchwarp::vision
