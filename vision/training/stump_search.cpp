#include "vision/training/stump_search.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "simd/dispatch.hpp"
#include "vision/features.hpp"

#define SKETCHWARP_ISA scalar
#include "vision/vector/search_loops.hpp"
#undef SKETCHWARP_ISA

namespace sketchwarp::vision {
namespace {

constexpr int fine_bins = 1024;

/// Far more than merits lose to rounding in float.
constexpr double rounding_margin = 1e-5;

const SearchRoutines& routines_or_scalar(Isa isa) {
    const auto* routines = routines_for<SearchRoutines>(isa);
    return routines != nullptr ? *routines : scalar::search_routines;
}

}  // namespace

StumpSearch::StumpSearch(std::vector<GridFeature> features, Size window, const TrainOptions& options, Isa isa)
    : features_(std::move(features)),
      window_(window),
      options_(options),
      routines_(routines_or_scalar(isa)),
      placed_(features_.size()),
      zero_bins_(2 * pair_count()),
      scratch_(choose_threads(options.threads)) {}

/// Calls `body(index, scratch)` for each index, on all threads.
template <class Body>
void StumpSearch::for_each(std::size_t count, const Body& body) {
    constexpr std::size_t chunk = 64;
    parallel_for((count + chunk - 1) / chunk, options_.threads, [&](std::size_t task, std::size_t thread) {
        Scratch& scratch = scratch_[thread];
        scratch.values.reserve(boosted_);
        scratch.codes.reserve(boosted_);
        for (std::size_t index = task * chunk; index < std::min(count, (task + 1) * chunk); ++index)
            body(index, scratch);
    });
}

void StumpSearch::load(const StageSamples& samples) {
    tabulate(samples);
    retired_.clear();
    cached_pairs_ = std::min(pair_count(), options_.cache_bytes / sizeof(std::uint16_t) / boosted_);
    codes_.reserve(cached_pairs_ * boosted_);
    for_each(cached_pairs_,
             [&](std::size_t pair, Scratch& scratch) { encode(pair, scratch, codes_.data() + pair * boosted_); });
}

/// Lays the integrals out with a row of samples for each corner, so that a feature is a few whole rows.
void StumpSearch::tabulate(const StageSamples& samples) {
    const std::size_t count = samples.positives.size() + samples.negatives.size() + samples.held_out.size();
    const std::size_t stride = ((count + 15) / 16 | 1) * 16;  // An odd number of cache lines spreads over all sets.
    const auto offset_of = [&](Corner corner) { return (corner.y * (window_.width + 1) + corner.x) * stride; };
    const std::size_t size = offset_of({0, window_.height + 1});
    if (size > std::numeric_limits<std::int32_t>::max()) {
        fail("{} samples are too many for a window of {} x {}", count, window_.width, window_.height);
    }
    positives_ = static_cast<int>(samples.positives.size());
    boosted_ = positives_ + static_cast<int>(samples.negatives.size());
    std::uint32_t* integrals = integrals_.reserve(size);
    gains_.clear();
    for (const std::span<const Image> patches : {samples.positives, samples.negatives, samples.held_out}) {
        for (const Image& patch : patches) {
            const IntegralImage integral(patch);
            for (int y = 0; y <= window_.height; ++y) {
                for (int x = 0; x <= window_.width; ++x)
                    integrals[offset_of({x, y}) + gains_.size()] = integral.at({x, y});
            }
            gains_.push_back(integral.gain({0, 0}, window_));
        }
    }
    for_each(features_.size(), [&](std::size_t feature, Scratch& /*scratch*/) {
        const CornerSum sum = as_corner_sum(features_[feature].rectangles());
        placed_[feature].form = sum.form;
        std::transform(sum.corners.begin(), sum.corners.begin() + sum.count, placed_[feature].corners, offset_of);
    });
}

void StumpSearch::encode(std::size_t pair, Scratch& scratch, std::uint16_t* codes) {
    std::fill_n(codes, boosted_, 0);
    for (int which = 0; which < 2; ++which) {
        routines_.evaluate(placed_[member_of(pair, which)], integrals_.data(), gains_.data(), boosted_,
                           scratch.values.data());
        zero_bins_[2 * pair + which] = routines_.append_bins(scratch.values.data(), boosted_, coarse_bins, codes);
    }
}

Split StumpSearch::best_split(std::span<const std::int32_t> weights) {
    const bool is_gentle = options_.boosting == Boosting::gentle;
    std::vector<MeritRange> ranges(2 * pair_count());
    for_each(pair_count(), [&](std::size_t pair, Scratch& scratch) {
        std::uint16_t* codes = pair < cached_pairs_ ? codes_.data() + pair * boosted_ : scratch.codes.data();
        if (pair >= cached_pairs_) encode(pair, scratch, codes);
        MeritRange rated[2];
        routines_.rate_pair(codes, &zero_bins_[2 * pair], {weights.data(), positives_, boosted_, is_gentle}, rated);
        ranges[pair] = rated[0];
        ranges[pair + pair_count()] = rated[1];
    });
    ranges.resize(features_.size());
    for (const std::size_t feature : retired_) ranges[feature] = {-1, -1};

    const double floor = std::ranges::max(ranges, {}, &MeritRange::least).least * (1 - rounding_margin);
    std::vector<Split> splits;
    for (std::size_t feature = 0; feature < ranges.size(); ++feature) {
        if (ranges[feature].most >= floor) splits.push_back({.feature = feature});
    }
    for_each(splits.size(), [&](std::size_t i, Scratch& scratch) {
        const std::size_t feature = splits[i].feature;
        splits[i] = is_gentle ? refine<true>(feature, weights, floor, scratch)
                              : refine<false>(feature, weights, floor, scratch);
    });
    Split best = *std::ranges::max_element(splits, {}, &Split::merit);
    best.threshold = threshold_below(best.feature, best.threshold);
    return best;
}

/// The feature's best split, if its merit is at least `floor`. Its threshold is the first value that is not below it.
template <bool is_gentle>
Split StumpSearch::refine(std::size_t feature, std::span<const std::int32_t> weights, double floor,
                          Scratch& scratch) const {
    float* values = scratch.values.data();
    std::uint16_t* bins = scratch.codes.data();
    routines_.evaluate(placed_[feature], integrals_.data(), gains_.data(), boosted_, values);
    std::fill_n(bins, boosted_, 0);
    const int zero_bin = routines_.append_bins(values, boosted_, fine_bins, bins);
    const auto add = [&](Mass& mass, int sample) {
        (sample < positives_ ? mass.positive : mass.negative) += weights[sample];
    };

    std::array<Mass, fine_bins + 1> below{};
    for (int sample = 0; sample < boosted_; ++sample) add(below[bins[sample] + 1], sample);
    for (int bin = 0; bin < fine_bins; ++bin) {
        below[bin + 1] = {below[bin + 1].positive + below[bin].positive, below[bin + 1].negative + below[bin].negative};
    }
    const Mass all = below.back();
    std::array<bool, fine_bins> is_promising{};
    for (int bin = 0; bin < fine_bins; ++bin) {
        is_promising[bin] =
            merit_bound<double, is_gentle>(below[bin], below[bin == zero_bin ? bin : bin + 1], all) >= floor;
    }
    if (std::ranges::count(is_promising, true) == 0) return {};

    std::vector<std::pair<float, int>> sorted;
    for (int sample = 0; sample < boosted_; ++sample) {
        if (is_promising[bins[sample]]) sorted.emplace_back(values[sample], sample);
    }
    std::ranges::sort(sorted, {}, &std::pair<float, int>::first);

    Split best;
    float previous = -std::numeric_limits<float>::infinity();
    for (const auto& [value, sample] : sorted) {
        Mass& mass = below[bins[sample]];
        const double here = merit<double, is_gentle>(mass, all);
        if (value > previous && here > best.merit) best = {feature, value, mass, here};
        add(mass, sample);
        previous = value;
    }
    return best;
}

/// Halfway down to the next lower value of a boosted sample.
float StumpSearch::threshold_below(std::size_t feature, float value) const {
    std::vector<float> lower = values(feature);
    lower.resize(boosted_);
    std::erase_if(lower, [&](float other) { return other >= value; });
    if (lower.empty()) return value;
    const float nearest = std::ranges::max(lower);
    const float halfway = (nearest + value) / 2;
    return halfway > nearest ? halfway : value;
}

std::vector<float> StumpSearch::values(std::size_t feature) const {
    std::vector<float> result(gains_.size());
    routines_.evaluate(placed_[feature], integrals_.data(), gains_.data(), static_cast<int>(result.size()),
                       result.data());
    return result;
}

void StumpSearch::retire(std::size_t feature) {
    if (retired_.size() + 1 < features_.size()) retired_.push_back(feature);
}

}  // namespace sketchwarp::vision
