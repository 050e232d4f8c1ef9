// Point sets, words and histograms.
#include "sketchwarp/recognition.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "metrics/points.hpp"
#include "sketchwarp/neighbour_queue.hpp"

namespace sketchwarp {
namespace {

constexpr int max_k_means_rounds = 100;

/// A point in each column.
Eigen::Map<const Eigen::MatrixXd> as_matrix(Series points) {
    return {points.values.data(), static_cast<Eigen::Index>(points.dimensions),
            static_cast<Eigen::Index>(points.length())};
}

/// k-means++: each centre is drawn in proportion to the squared distance from those before it.
std::vector<double> spread_out_centres(Series points, std::size_t count, std::uint64_t seed) {
    Random random(seed);
    std::vector<double> centres;
    std::vector<double> nearest(points.length(), infinity);
    std::vector<double> running_sum(points.length());
    for (std::size_t chosen = random.below(points.length()); count > 0; --count) {
        centres.insert(centres.end(), points.point(chosen), points.point(chosen + 1));
        for (std::size_t i = 0; i < points.length(); ++i) {
            nearest[i] =
                std::min(nearest[i], squared_distance(points.point(i), points.point(chosen), points.dimensions));
        }
        std::partial_sum(nearest.begin(), nearest.end(), running_sum.begin());
        const double drawn = random.uniform(0, running_sum.back());
        chosen = std::upper_bound(running_sum.begin(), running_sum.end() - 1, drawn) - running_sum.begin();
    }
    return centres;
}

template <class Term>
double sum_over_bins(const HistogramPair& histograms, Term term) {
    if (histograms.a.size() != histograms.b.size()) {
        fail("histograms of {} and of {} bins", histograms.a.size(), histograms.b.size());
    }
    double sum = 0;
    for (std::size_t bin = 0; bin < histograms.a.size(); ++bin) {
        const double a = histograms.a[bin];
        const double b = histograms.b[bin];
        if (!(a >= 0 && b >= 0 && a + b < infinity)) fail("bin {} is negative or not finite", bin);
        sum += term(a, b);
    }
    return sum;
}

}  // namespace

NearestDistances nearest_distances(Series a, Series b) {
    require_comparable(a, b);
    NearestDistances sets{std::vector(a.length(), infinity), std::vector(b.length(), infinity)};
    for (std::size_t i = 0; i < sets.from_truth.size(); ++i) {
        double nearest = infinity;
        for (std::size_t j = 0; j < sets.from_result.size(); ++j) {
            const double squared = squared_distance(a.point(i), b.point(j), a.dimensions);
            nearest = std::min(nearest, squared);
            sets.from_result[j] = std::min(sets.from_result[j], squared);
        }
        sets.from_truth[i] = std::sqrt(nearest);
    }
    for (double& distance : sets.from_result) distance = std::sqrt(distance);
    return sets;
}

Value matched_share(Series a, Series b, double margin) {
    require_comparable(a, b);
    std::vector<Neighbour> nearest_in_a(b.length());
    std::vector<std::pair<std::size_t, std::size_t>> clear_choices;
    for (std::size_t i = 0; i < a.length(); ++i) {
        Neighbour first;
        double second = infinity;
        for (std::size_t j = 0; j < nearest_in_a.size(); ++j) {
            const double distance = distance_between(a, i, b, j);
            second = std::min(second, std::max(distance, first.distance));
            if (distance < first.distance) first = {distance, j};
            if (distance < nearest_in_a[j].distance) nearest_in_a[j] = {distance, i};
        }
        if (first.distance < margin * second) clear_choices.emplace_back(i, first.index);
    }
    const auto is_mutual = [&](const auto& choice) { return nearest_in_a[choice.second].index == choice.first; };
    return ratio(std::ranges::count_if(clear_choices, is_mutual), a.length());
}

Vocabulary::Vocabulary(Series descriptors, std::size_t words, std::uint64_t seed)
    : dimensions_(descriptors.dimensions) {
    require_point_set(descriptors);
    if (words == 0 || words > descriptors.length()) {
        fail<UsageError>("cannot learn {} words from {} descriptors", words, descriptors.length());
    }
    centres_ = spread_out_centres(descriptors, words, seed);
    Eigen::Map<Eigen::MatrixXd> centres(centres_.data(), dimensions_, words);
    const auto points = as_matrix(descriptors);
    std::vector<std::size_t> clusters;
    for (int round = 0; round < max_k_means_rounds; ++round) {
        std::vector<std::size_t> next = assign(descriptors);
        if (next == clusters) break;
        clusters = std::move(next);
        Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(dimensions_, words);
        std::vector<double> members(words);
        for (std::size_t i = 0; i < clusters.size(); ++i) {
            sums.col(clusters[i]) += points.col(i);
            ++members[clusters[i]];
        }
        for (std::size_t word = 0; word < words; ++word) {
            if (members[word] > 0) centres.col(word) = sums.col(word) / members[word];
        }
    }
}

std::vector<std::size_t> Vocabulary::assign(Series descriptors) const {
    require_comparable(descriptors, words());
    // With a word in each row, Eigen's vectors run across words, and each sum keeps its order on every CPU.
    const Eigen::ArrayXXd centres = as_matrix(words()).transpose();
    Eigen::ArrayXd squared(centres.rows());
    std::vector<std::size_t> nearest(descriptors.length());
    for (std::size_t i = 0; i < nearest.size(); ++i) {
        squared.setZero();
        for (Eigen::Index d = 0; d < centres.cols(); ++d)
            squared += (centres.col(d) - descriptors.point(i)[d]).square();
        nearest[i] = std::find(squared.begin(), squared.end(), squared.minCoeff()) - squared.begin();
    }
    return nearest;
}

std::vector<double> Vocabulary::bag(Series descriptors) const {
    if (descriptors.values.empty()) fail("a bag of words needs at least one descriptor");
    std::vector<double> shares(words().length());
    for (const std::size_t word : assign(descriptors)) ++shares[word];
    for (double& share : shares) share /= descriptors.length();
    return shares;
}

double histogram_l1(const HistogramPair& histograms) {
    return sum_over_bins(histograms, [](double a, double b) { return std::abs(a - b); });
}

double histogram_l2(const HistogramPair& histograms) {
    return std::sqrt(sum_over_bins(histograms, [](double a, double b) { return (a - b) * (a - b); }));
}

double histogram_chi_squared(const HistogramPair& histograms) {
    return sum_over_bins(histograms, [](double a, double b) { return ratio((a - b) * (a - b), a + b).value_or(0); });
}

double histogram_intersection(const HistogramPair& histograms) {
    return std::max(0.0, 1 - sum_over_bins(histograms, [](double a, double b) { return std::min(a, b); }));
}

}  // namespace sketchwarp
