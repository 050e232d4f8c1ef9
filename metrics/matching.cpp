#include "sketchwarp/matching.hpp"

#include <array>
#include <map>

#include "core/text.hpp"
#include "metrics/assignment.hpp"
#include "metrics/checks.hpp"
#include "metrics/global_score.hpp"
#include "metrics/greedy.hpp"
#include "metrics/overlap.hpp"
#include "sketchwarp/localisation.hpp"

namespace sketchwarp {
namespace {

constexpr std::array<std::string_view, 4> rule_names{"threshold", "optimal", "voc", "coco"};
constexpr std::array<std::string_view, 3> location_error_names{"min", "max", "iou"};

/// Rules out most pairs without a division or a branch, in a loop that compilers turn into vector code.
class OverlapFilter {
public:
    OverlapFilter(std::span<const LabelledBox> truths, double threshold)
        : share_(threshold * (1 - 1e-9)), columns_(column_count * truths.size()), near_(truths.size()) {
        for (std::size_t t = 0; t < truths.size(); ++t) {
            const Box& box = truths[t].box;
            require_valid(box);
            column(left)[t] = box.x;
            column(top)[t] = box.y;
            column(right)[t] = box.x + box.width;
            column(bottom)[t] = box.y + box.height;
            column(area)[t] = truths[t].role == Role::crowd ? 0 : area_of(box);
        }
    }

    /// The truths that share with this box more than the threshold's part of the larger area, less a rounding error.
    std::span<const std::uint32_t> near(Box box) {
        const std::size_t truths = near_.size();
        const double share = share_;
        for (std::size_t t = 0; t < truths; ++t) {
            const double width = std::min(column(right)[t], box.x + box.width) - std::max(column(left)[t], box.x);
            const double height = std::min(column(bottom)[t], box.y + box.height) - std::max(column(top)[t], box.y);
            const double twice_shared = (width + std::abs(width)) * height;
            column(excess)[t] = twice_shared - 2 * share * std::max(column(area)[t], area_of(box));
        }
        std::size_t count = 0;
        for (std::uint32_t t = 0; t < truths; ++t) {
            near_[count] = t;
            count += column(excess)[t] > 0 ? 1 : 0;
        }
        return std::span(near_).first(count);
    }

private:
    enum Column { left, top, right, bottom, area, excess, column_count };

    double* column(Column which) { return columns_.data() + which * near_.size(); }

    double share_;
    std::vector<double> columns_;
    std::vector<std::uint32_t> near_;
};

std::vector<Match> match_optimally(const std::vector<Match>& candidates) {
    std::map<std::uint32_t, std::size_t> truths;
    std::map<std::uint32_t, std::size_t> results;
    for (const Match& candidate : candidates) {
        truths.try_emplace(candidate.truth, truths.size());
        results.try_emplace(candidate.result, results.size());
    }
    const std::size_t rows = std::min(truths.size(), results.size());
    const std::size_t columns = std::max(truths.size(), results.size());
    if (rows * columns > max_pairs) {
        fail("{} truths and {} results in one image are too many for the optimal rule", truths.size(), results.size());
    }
    const auto cell = [&](const Match& pair) {
        const std::size_t truth = truths[pair.truth];
        const std::size_t result = results[pair.result];
        return truths.size() == rows ? std::pair(truth, result) : std::pair(result, truth);
    };
    std::vector<double> costs(rows * columns);
    for (const Match& candidate : candidates) {
        const auto [row, column] = cell(candidate);
        costs[row * columns + column] = -candidate.overlap;
    }
    const std::vector<std::size_t> column_of = cheapest_assignment(rows, columns, costs);
    std::vector<Match> matches;
    for (const Match& candidate : candidates) {
        const auto [row, column] = cell(candidate);
        if (column_of[row] == column) matches.push_back(candidate);
    }
    return matches;
}

/// An ignored truth excuses any result that no other truth takes, so only the others compete.
std::vector<Match> match_optimally(const std::vector<Match>& candidates, std::span<const LabelledBox> truths) {
    const auto is_ignored = [&](const Match& pair) { return truths[pair.truth].role != Role::normal; };
    std::vector<Match> counted = candidates;
    std::erase_if(counted, is_ignored);
    counted = match_optimally(counted);
    std::vector<Match> matches = counted;
    for (const Match& pair : candidates) {
        if (is_ignored(pair) && !std::ranges::binary_search(counted, pair.result, {}, &Match::result)) {
            matches.push_back(pair);
        }
    }
    std::ranges::stable_sort(matches, {}, &Match::result);
    return matches;
}

std::vector<Match> match_as_voc(std::vector<Match>& candidates, std::span<const LabelledBox> truths) {
    // A crowd's overlap is no IoU, so a crowd is the last choice.
    std::ranges::sort(candidates, {}, [&](const Match& pair) {
        return std::tuple(pair.result, truths[pair.truth].role == Role::crowd, -pair.overlap, pair.truth);
    });
    std::vector<Match> matches;
    std::vector<bool> taken(truths.size());
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        const Match& pair = candidates[i];
        if ((i > 0 && candidates[i - 1].result == pair.result) || taken[pair.truth]) continue;
        taken[pair.truth] = truths[pair.truth].role == Role::normal;
        matches.push_back(pair);
    }
    return matches;
}

std::vector<Match> match_as_coco(std::vector<Match>& candidates, std::span<const LabelledBox> truths) {
    std::vector<Match> matches;
    match_greedily(
        candidates, truths, [](double /*overlap*/) { return Settings{1}; },
        [](const LabelledBox& truth) { return Settings{truth.role == Role::normal}; },
        [&](const Match& pair, Settings /*won*/) { matches.push_back(pair); });
    return matches;
}

double local_score(const LabelledBox& truth, const LabelledBox& result, const GlobalScoreOptions& options) {
    const bool right = truth.label == result.label;
    double recognition = options.class_distance ? options.class_distance(truth.label, result.label) : !right;
    if (!(recognition >= 0 && recognition <= 1)) fail("a class distance of {} is not from 0 to 1", recognition);
    if (options.use_confidence) {
        if (!(result.score >= 0 && result.score <= 1)) fail("a confidence of {} is not from 0 to 1", result.score);
        recognition *= (right ? 1 - result.score : 1 + result.score) / 2;
    }
    return options.alpha * location_error(overlap_of(truth.box, result.box), options.location) +
           (1 - options.alpha) * recognition;
}

}  // namespace

MatchRule parse_match_rule(std::string_view name) {
    return static_cast<MatchRule>(find_name("matching rule", name, rule_names));
}

LocationError parse_location_error(std::string_view name) {
    return static_cast<LocationError>(find_name("location error", name, location_error_names));
}

void require_overlap_threshold(double threshold) {
    if (!(threshold > 0 && threshold <= 1)) {
        fail<UsageError>("an IoU threshold is above 0 and at most 1, not {}", threshold);
    }
}

std::vector<Match> overlapping_pairs(std::span<const LabelledBox> truths, std::span<const LabelledBox> results,
                                     double threshold) {
    require_overlap_threshold(threshold);
    OverlapFilter filter(truths, threshold);
    std::vector<Match> pairs;
    for (std::uint32_t r = 0; r < results.size(); ++r) {
        const Box& result = results[r].box;
        require_valid(result);
        for (const std::uint32_t t : filter.near(result)) {
            const double shared = shared_area(truths[t].box, result);
            const double overlap = truths[t].role == Role::crowd ? shared / area_of(result)
                                                                 : share_of_union(truths[t].box, result, shared);
            if (overlap >= threshold) pairs.push_back({t, r, overlap});
        }
        if (pairs.size() > max_pairs) fail("more than {} pairs of boxes overlap in one image", max_pairs);
    }
    return pairs;
}

std::vector<Match> match(std::vector<Match> candidates, std::span<const LabelledBox> truths, MatchRule rule) {
    for (const Match& pair : candidates) {
        if (pair.truth >= truths.size() || !std::isfinite(pair.overlap)) {
            fail("the candidate of truth {} and result {} has no such truth, or no finite overlap", pair.truth,
                 pair.result);
        }
    }
    if (rule == MatchRule::voc) return match_as_voc(candidates, truths);
    if (rule == MatchRule::coco) return match_as_coco(candidates, truths);
    if (!std::ranges::is_sorted(candidates, {}, &Match::result))
        std::ranges::stable_sort(candidates, {}, &Match::result);
    if (rule == MatchRule::optimal) return match_optimally(candidates, truths);
    return candidates;
}

double location_error(const Outcomes& areas, LocationError kind) {
    if (areas.true_positives == 0 || kind == LocationError::one_minus_iou) return 1 - jaccard(areas);
    const double of_truth = areas.false_negative_rate().value_or(1);
    const double of_result = areas.false_discovery_rate().value_or(1);
    return kind == LocationError::smaller_share ? std::min(of_truth, of_result) : std::max(of_truth, of_result);
}

double global_score(std::span<const LabelledBox> truths, std::span<const LabelledBox> results,
                    std::vector<Match> candidates, const GlobalScoreOptions& options) {
    if (!(options.alpha >= 0 && options.alpha <= 1)) fail<UsageError>("alpha is from 0 to 1, not {}", options.alpha);
    std::erase_if(candidates, [&](const Match& pair) { return pair.overlap < options.threshold; });
    std::vector<bool> missed(truths.size());
    for (std::size_t t = 0; t < truths.size(); ++t) missed[t] = truths[t].role == Role::normal;
    std::vector<bool> extra(results.size(), true);
    double sum = 0;
    double pairs = 0;
    for (const Match& pair : match(std::move(candidates), truths, options.rule)) {
        missed[pair.truth] = false;
        extra[pair.result] = false;
        if (truths[pair.truth].role != Role::normal) continue;
        sum += local_score(truths[pair.truth], results[pair.result], options);
        ++pairs;
    }
    const double misses = std::count(missed.begin(), missed.end(), true);
    const double extras = std::count(extra.begin(), extra.end(), true);
    const double penalties = options.pair_faults ? std::max(misses, extras) : misses + extras;
    return ratio(sum + penalties, pairs + penalties).value_or(0);
}

double global_score(std::span<const LabelledBox> truths, std::span<const LabelledBox> results,
                    const GlobalScoreOptions& options) {
    return global_score(truths, results, overlapping_pairs(truths, results, options.threshold), options);
}

}  // namespace sketchwarp
