// Measures of sets, contours, masks and partitions.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "metrics/checks.hpp"
#include "sketchwarp/combining.hpp"
#include "sketchwarp/localisation.hpp"

namespace sketchwarp {
namespace {

/// The distance between the sets if one is empty.
Value distance_if_empty(const NearestDistances& sets) {
    if (!sets.from_truth.empty() && !sets.from_result.empty()) return std::nullopt;
    return sets.from_truth.empty() && sets.from_result.empty() ? 0 : HUGE_VAL;
}

double sum_of(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

double mean_of(const std::vector<double>& values) { return sum_of(values) / values.size(); }

template <class Directed>
double larger_direction(const NearestDistances& sets, Directed directed) {
    if (const Value known = distance_if_empty(sets)) return *known;
    return std::max(directed(sets.from_truth), directed(sets.from_result));
}

ConfusionMatrix count_regions(const Image& truth, const Image& result) {
    const std::size_t values = std::max(std::ranges::max(truth.pixels), std::ranges::max(result.pixels)) + 1;
    std::vector<std::size_t> counts(values * values);
    for (std::size_t i = 0; i < truth.pixels.size(); ++i) ++counts[truth.pixels[i] * values + result.pixels[i]];
    std::vector<std::string> names(values);
    for (std::size_t value = 0; value < values; ++value) names[value] = std::to_string(value);
    ConfusionMatrix regions(std::move(names));
    for (std::size_t cell = 0; cell < counts.size(); ++cell) regions.add(cell / values, cell % values, counts[cell]);
    return regions;
}

Outcomes outcomes_of_object(const ConfusionMatrix& regions) {
    const Outcomes background = regions.outcomes(0);
    return {background.true_negatives.value_or(0), background.false_negatives, background.false_positives,
            background.true_positives};
}

std::vector<double> values_within(const Image& mask, const std::vector<double>& map) {
    std::vector<double> values;
    for (std::size_t i = 0; i < map.size(); ++i) {
        if (mask.pixels[i] != 0) values.push_back(map[i]);
    }
    return values;
}

/// The mean over the pixels of `choose(e, f)`: the shares of a pixel's true and given regions that lie outside the
/// other.
template <class Choose>
Value mean_refinement_error(const ConfusionMatrix& regions, Choose choose) {
    double sum = 0;
    for (const auto& [cell, count] : regions.cells()) {
        const double pixels = count;
        sum +=
            pixels * choose(1 - pixels / regions.row_total(cell.first), 1 - pixels / regions.column_total(cell.second));
    }
    return ratio(sum, regions.total());
}

}  // namespace

double mean_distance(const NearestDistances& sets) {
    return distance_if_empty(sets).value_or(mean_of(sets.from_result));
}

double mean_squared_distance(const NearestDistances& sets) {
    const std::vector<double>& d = sets.from_result;
    return distance_if_empty(sets).value_or(std::inner_product(d.begin(), d.end(), d.begin(), 0.0) / d.size());
}

double assd(const NearestDistances& sets) {
    const double sum = sum_of(sets.from_truth) + sum_of(sets.from_result);
    return ratio(sum, sets.from_truth.size() + sets.from_result.size()).value_or(0);
}

double hausdorff(const NearestDistances& sets) {
    return larger_direction(sets, [](const std::vector<double>& distances) { return std::ranges::max(distances); });
}

double modified_hausdorff(const NearestDistances& sets) { return larger_direction(sets, mean_of); }

double hd95(const NearestDistances& sets) {
    return larger_direction(sets, [](const std::vector<double>& distances) { return *quantile(distances, 0.95); });
}

double pratt(const NearestDistances& sets, double alpha) {
    if (!(alpha > 0)) fail<UsageError>("Pratt's alpha must be above 0, not {}", alpha);
    double sum = 0;
    for (const double distance : sets.from_result) sum += 1 / (1 + alpha * distance * distance);
    return ratio(sum, std::max(sets.from_truth.size(), sets.from_result.size())).value_or(1);
}

MaskPair::MaskPair(Image truth_mask, Image result_mask) : truth(std::move(truth_mask)), result(std::move(result_mask)) {
    require_same_size(truth, result);
    regions = count_regions(truth, result);
    object_pixels = outcomes_of_object(regions);
    const Image true_contour = contour_of(truth);
    const Image result_contour = contour_of(result);
    contour_pixels = outcomes_of_object(count_regions(true_contour, result_contour));
    to_true_contour = distance_transform(true_contour);
    to_result_contour = distance_transform(result_contour);
    contours = {values_within(true_contour, to_result_contour), values_within(result_contour, to_true_contour)};
}

double jaccard(const Outcomes& areas) {
    return ratio(areas.true_positives, areas.true_positives + areas.false_positives + areas.false_negatives)
        .value_or(1);
}

double dice(const Outcomes& areas) { return areas.f1().value_or(1); }

double baddeley(const MaskPair& masks, double p, std::optional<double> cutoff) {
    const double most = cutoff.value_or(HUGE_VAL);
    if (!(p >= 1 && std::isfinite(p) && most > 0)) fail<UsageError>("Baddeley needs a finite p >= 1 and a cutoff > 0");
    double sum = 0;
    for (std::size_t i = 0; i < masks.to_true_contour.size(); ++i) {
        const double a = std::min(most, masks.to_true_contour[i]);
        const double b = std::min(most, masks.to_result_contour[i]);
        if (a != b) sum += p == 2 ? (a - b) * (a - b) : std::pow(std::abs(a - b), p);
    }
    return std::pow(sum / masks.to_true_contour.size(), 1 / p);
}

double yasnoff(const MaskPair& masks) {
    double sum = 0;
    Image region = masks.truth;
    for (std::size_t value = 0; value < masks.regions.classes().size(); ++value) {
        if (masks.regions.outcomes(value).false_positives == 0) continue;
        std::transform(masks.truth.pixels.begin(), masks.truth.pixels.end(), region.pixels.begin(),
                       [value = static_cast<std::uint8_t>(value)](std::uint8_t pixel) { return pixel == value; });
        const std::vector<double> distances = distance_transform(region);
        for (std::size_t i = 0; i < distances.size(); ++i) {
            if (masks.result.pixels[i] == value && region.pixels[i] == 0) sum += distances[i] * distances[i];
        }
    }
    return 100 * std::sqrt(sum) / region.pixels.size();
}

Value region_hamming(const ConfusionMatrix& regions) {
    std::vector<double> largest_in_row(regions.classes().size());
    std::vector<double> largest_in_column(regions.classes().size());
    for (const auto& [cell, count] : regions.cells()) {
        largest_in_row[cell.first] = std::max<double>(largest_in_row[cell.first], count);
        largest_in_column[cell.second] = std::max<double>(largest_in_column[cell.second], count);
    }
    const double both_ways = 2.0 * regions.total();
    return ratio(both_ways - sum_of(largest_in_row) - sum_of(largest_in_column), both_ways);
}

Value global_consistency_error(const ConfusionMatrix& regions) {
    return std::min(mean_refinement_error(regions, [](double e, double /*f*/) { return e; }),
                    mean_refinement_error(regions, [](double /*e*/, double f) { return f; }));
}

Value local_consistency_error(const ConfusionMatrix& regions) {
    return mean_refinement_error(regions, [](double e, double f) { return std::min(e, f); });
}

}  // namespace sketchwarp
