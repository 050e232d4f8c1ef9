#pragma once

#include <vector>

#include "search/subsequences/routines.hpp"
#include "search/subsequences/scan.hpp"
#include "simd/aligned_buffer.hpp"

namespace sketchwarp::subsequences {

/// Adjacent windows. Whoever holds the group knows how many.
struct Group {
    Position start = 0;
    /// No window of it has a lower sum.
    double bound = 0;
    /// A higher sum is of no interest for now.
    double limit = infinity;
    /// Lower for a group that looks more like a match, among those that were bounded in the same way.
    float guess = 0;
    /// What the doubt about its z-normalised values would cost.
    float blur = 0;
};

/// Bounds groups of windows against one pattern under plain DTW, in lanes of floats. It is immutable.
class GroupBounds {
public:
    /// The proofs of the rounding errors hold for patterns of up to this many values.
    static constexpr std::size_t most_values = 1 << 18;

    /// The pattern is as it is compared.
    GroupBounds(Series pattern, const Settings& settings, const Routines& routines);

    std::size_t lanes() const { return routines_.vector_bytes / sizeof(float); }

    /// Groups get smaller from one level to the next, and those of the last are single windows.
    std::size_t levels() const { return levels_.size(); }
    std::size_t windows(std::size_t level) const { return levels_[level].windows; }

    /// Gives each group its guess and a quick bound.
    void screen(std::span<Group> groups, std::size_t level, const Stretch& stretch, AlignedBuffer<float>& memory) const;

    /// Gives each group its guess and the best bound that there is for it, or else one above its limit.
    void align(std::span<Group> groups, std::size_t level, const Stretch& stretch, AlignedBuffer<float>& memory) const;

    /// Whether aligning the group is unlikely to rule it out, however bad its windows.
    bool is_blurred(const Group& group) const { return group.blur * unit_ > 0.25 * group.limit; }

    /// A little above the sum of a single window that has this bound, unless rounding was unkind.
    double estimate(double bound) const { return bound * (1.0003 + 2 * relative_error_) + 1e-6 * unit_; }

private:
    struct Level {
        std::size_t windows;
        std::vector<float> lowest;
        std::vector<float> highest;
    };

    Level make_level(std::size_t windows) const;
    void run(void (*routine)(const GroupJob&), std::span<Group> groups, std::size_t level, const Stretch& stretch,
             AlignedBuffer<float>& memory, const auto& note) const;
    double sum_below(float bound) const;
    float limit_above(double sum) const;

    const Routines& routines_;
    AnyPointCost cost_;
    bool znorm_;
    std::size_t m_;
    std::size_t radius_;
    std::vector<double> origin_;
    double scale_ = 1;
    /// The sum for which 1 stands in the lanes.
    double unit_ = 1;
    double relative_error_;
    double absolute_error_;
    std::vector<float> pattern_;
    std::vector<Level> levels_;
};

}  // namespace sketchwarp::subsequences
