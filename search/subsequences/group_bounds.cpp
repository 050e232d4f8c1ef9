#include "search/subsequences/group_bounds.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sketchwarp::subsequences {
namespace {

/// For each of `count` points t, the extreme of each channel over the points from t - `before` to t + `after`.
std::vector<float> running_extreme(const std::vector<float>& values, std::size_t dimensions, std::size_t count,
                                   std::size_t before, std::size_t after, float neutral, auto extreme) {
    const std::size_t width = before + 1 + after;
    std::vector<float> extremes((count + width) * dimensions, neutral);
    std::ranges::copy(values, &extremes[before * dimensions]);
    for (std::size_t covered = 1; covered < width; covered *= 2) {
        const std::size_t offset = std::min(covered, width - covered) * dimensions;
        std::transform(extremes.begin() + offset, extremes.end(), extremes.begin(), extremes.begin(), extreme);
    }
    extremes.resize(count * dimensions);
    return extremes;
}

}  // namespace

GroupBounds::GroupBounds(Series pattern, const Settings& settings, const Routines& routines)
    : routines_(routines),
      cost_{settings.options.cost, pattern.dimensions},
      znorm_(settings.znorm),
      m_(pattern.length()),
      radius_(std::min(settings.options.window.radius(m_, m_), m_ - 1)),
      origin_(pattern.dimensions) {
    const auto offset = [&](std::size_t at) { return pattern.values[at] - origin_[at % pattern.dimensions]; };
    if (!znorm_) {
        origin_.assign(pattern.point(0), pattern.point(1));
        double reach = 0;
        for (std::size_t at = 0; at < pattern.values.size(); ++at) reach = std::max(reach, std::abs(offset(at)));
        if (reach > 0) scale_ = std::ldexp(1, -std::clamp(std::ilogb(reach), -450, 450));
        unit_ = 1 / (cost_.kind == Cost::squared ? scale_ * scale_ : scale_);
    }
    for (std::size_t at = 0; at < pattern.values.size(); ++at)
        pattern_.push_back(
            static_cast<float>(std::clamp<double>(offset(at) * scale_, -greatest_float, greatest_float)));

    // A path has under 2m + m/8 cells, and a cost takes a rounding for each channel and under 64 more, each of 2^-24.
    // Compounding them, and the roundings of the exact sum, add less than a sixteenth to that.
    // Underflow adds at most 2^-74 to a cell in floats, and takes at most 2^-528 from one in doubles, both under a
    // root.
    relative_error_ = 0x1.1p-24 * (2.25 * m_ + pattern.dimensions + 64);
    absolute_error_ = 0x1p-44 * unit_ + (cost_.kind == Cost::euclidean ? 0x1p-500 : 0x1p-1000);

    // The largest groups have about an eighth as many windows as the pattern has points, and the others a power of 4.
    const std::size_t largest = std::bit_floor(std::clamp<std::size_t>(m_ / 8, 1, 256));
    for (std::size_t windows = largest; windows > 1; windows /= std::countr_zero(windows) % 2 == 0 ? 4 : 2)
        levels_.push_back(make_level(windows));
    levels_.push_back(make_level(1));
}

GroupBounds::Level GroupBounds::make_level(std::size_t windows) const {
    const auto envelope = [&](float neutral, auto extreme) {
        return running_extreme(pattern_, cost_.dimensions(), m_ + windows - 1, radius_ + windows - 1, radius_, neutral,
                               extreme);
    };
    return {windows, envelope(greatest_float, [](float a, float b) { return std::min(a, b); }),
            envelope(-greatest_float, [](float a, float b) { return std::max(a, b); })};
}

double GroupBounds::sum_below(float bound) const {
    return std::max(bound * (1 - relative_error_) * unit_ - absolute_error_, 0.0);
}

/// A group that is given up at this limit gets a bound a little above the sum, so that it stays ruled out if an
/// estimate turns out a little low.
float GroupBounds::limit_above(double sum) const {
    const double limit = (sum + absolute_error_) * ((1.002 + 2 * relative_error_) / unit_);
    return static_cast<float>(std::min<double>(limit, std::numeric_limits<float>::max()));
}

/// Runs the routine on a vector of groups at a time, and calls `note(group, job, lane)` for each group.
void GroupBounds::run(void (*routine)(const GroupJob&), std::span<Group> groups, std::size_t level,
                      const Stretch& stretch, AlignedBuffer<float>& memory, const auto& note) const {
    constexpr std::size_t most_lanes = max_vector_bytes / sizeof(float);
    const double* points[most_lanes];
    float limits[most_lanes], bounds[most_lanes], guesses[most_lanes], blurs[most_lanes];
    GroupJob job{.pattern = pattern_.data(),
                 .m = m_,
                 .radius = radius_,
                 .cost = cost_,
                 .znorm = znorm_,
                 .origin = origin_.data(),
                 .scale = scale_,
                 .windows = windows(level),
                 .lowest = levels_[level].lowest.data(),
                 .highest = levels_[level].highest.data(),
                 .points = points,
                 .limits = limits,
                 .bounds = bounds,
                 .guesses = guesses,
                 .blurs = blurs};
    job.memory = memory.reserve(job.vectors() * lanes());
    for (std::size_t first = 0; first < groups.size(); first += lanes()) {
        const std::span some = groups.subspan(first, std::min(lanes(), groups.size() - first));
        // Lanes that are left over repeat the last group.
        for (std::size_t lane = 0; lane < lanes(); ++lane) {
            const Group& group = some[std::min(lane, some.size() - 1)];
            points[lane] = stretch.point(group.start);
            limits[lane] = limit_above(group.limit);
        }
        routine(job);
        for (std::size_t lane = 0; lane < some.size(); ++lane) note(some[lane], job, lane);
    }
}

void GroupBounds::screen(std::span<Group> groups, std::size_t level, const Stretch& stretch,
                         AlignedBuffer<float>& memory) const {
    run(routines_.screen_groups, groups, level, stretch, memory,
        [&](Group& group, const GroupJob& job, std::size_t lane) {
            group.bound = std::max(group.bound, sum_below(job.bounds[lane]));
            group.guess = job.guesses[lane];
            group.blur = job.blurs[lane];
        });
}

void GroupBounds::align(std::span<Group> groups, std::size_t level, const Stretch& stretch,
                        AlignedBuffer<float>& memory) const {
    run(routines_.align_groups, groups, level, stretch, memory,
        [&](Group& group, const GroupJob& job, std::size_t lane) {
            group.bound = std::max(group.bound, sum_below(std::min(job.bounds[lane], job.limits[lane])));
            // A low bound means less if the group is blurred.
            group.guess = std::sqrt(job.bounds[lane]) + 0.7F * std::sqrt(job.blurs[lane]);
        });
}

}  // namespace sketchwarp::subsequences
