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

/// Bands are scanned in random order, this many at a time, until there are this many times the hits that are wanted.
/// Hits come in clumps, and the excess keeps the sample varied.
constexpr std::size_t bands_per_batch = 256;
constexpr std::size_t excess = 30;

struct Source {
    const Image* image;
    Band band;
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
        for (const Band& band : plan_bands({image->width, image->height}, window, {})) sources.push_back({image, band});
    }
    Random(seed).shuffle(sources);
    return sources;
}

/// One thread's findings.
struct Finds {
    TileScratch scratch;
    std::vector<Candidate> candidates;
    std::size_t hits = 0;
};

}  // namespace

MinedNegatives mine_negatives(const Cascade& cascade, std::span<const Image* const> backgrounds, std::size_t wanted,
                              std::uint64_t seed, std::size_t threads) {
    const Stage open_stage{{Tree(1)}, 0};
    const Scanner scanner(cascade.stages.empty() ? Cascade{cascade.window, {open_stage}} : cascade);
    const std::vector<Source> sources = shuffled_sources(backgrounds, cascade.window, seed);
    const Isa isa = choose_isa({});

    std::vector<Finds> finds(choose_threads(threads));
    std::size_t hits = 0;
    double windows = 0;
    for (std::size_t first = 0; first < sources.size() && hits < excess * wanted; first += bands_per_batch) {
        const auto batch = std::span(sources).subspan(first, std::min(bands_per_batch, sources.size() - first));
        parallel_for(batch.size(), threads, [&](std::size_t task, std::size_t thread) {
            Finds& own = finds[thread];
            const std::uint64_t band_seed = mixed(seed, first + task);
            for (const Hit& hit : scanner.scan(*batch[task].image, batch[task].band, isa, own.scratch).hits) {
                own.candidates.push_back(
                    {mixed(mixed(band_seed, hit.row), hit.column), first + task, hit.column, hit.row});
                ++own.hits;
            }
            if (own.candidates.size() > 4 * wanted) keep_lowest(own.candidates, wanted);
        });
        for (Finds& own : finds) hits += std::exchange(own.hits, 0);
        for (const Source& source : batch) windows += static_cast<double>(source.band.rows) * source.band.level.columns;
    }

    std::vector<Candidate> chosen;
    for (const Finds& own : finds) chosen.insert(chosen.end(), own.candidates.begin(), own.candidates.end());
    keep_lowest(chosen, wanted);
    std::sort(chosen.begin(), chosen.end());

    MinedNegatives mined{{}, static_cast<double>(hits) / std::max(windows, 1.0)};
    for (const Candidate& candidate : chosen) {
        const Source& source = sources[candidate.source];
        const Level& level = source.band.level;
        mined.patches.push_back(resized_part(*source.image, level.size, candidate.column * level.step,
                                             candidate.row * level.step, cascade.window));
    }
    return mined;
}

}  // namespace sketchwarp::vision
