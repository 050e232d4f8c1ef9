// Windows of fixed length under plain DTW, by branch and bound.
//
// Adjacent windows are nearly alike, so one bound can rule out a whole group of them. A group that it does not rule out
// is split, down to single windows, and the few that are left are measured exactly. A group is ruled out if it cannot
// beat the k-th pick, or a pick that overlaps all its windows.
//
// Meanwhile the picks are made among estimates, from the most promising windows so far. They may be wrong, so a group
// that they rule out is only set aside. The search ends when the picks among exact sums rule out every group. Those are
// then the picks of brute force: each other window would be dropped for a better one, or come after the k-th.
#include <algorithm>

#include "core/parallel.hpp"
#include "kernels/auto.hpp"
#include "kernels/registry.hpp"
#include "search/subsequences/group_bounds.hpp"

namespace sketchwarp::subsequences {
namespace {

using Groups = std::vector<Group>;

/// The search of one round.
class BranchAndBound {
public:
    BranchAndBound(Series pattern, const GroupBounds& bounds, const Settings& settings, const Round& round,
                   const Selection& selection)
        : pattern_(pattern),
          m_(pattern.length()),
          bounds_(bounds),
          settings_(settings),
          round_(round),
          selection_(selection),
          last_level_(bounds.levels() - 1),
          pending_(bounds.levels()),
          set_aside_(bounds.levels()),
          memory_(settings.threads),
          picks_{{}, selection.limit()} {}

    /// The windows from that start on, less some that would not be picked.
    std::vector<Candidate> run(Position from) && {
        cover(from);
        for (std::size_t level = 0; level <= last_level_; ++level) screen(level);
        // A chain of picks that each displace the next could take a pass for each link.
        constexpr int most_passes_with_overlaps = 8;
        int passes = 0;
        do {
            for (std::size_t level = 0; level < last_level_; ++level) refine(level);
            measure();
            uses_overlaps_ = ++passes < most_passes_with_overlaps;
        } while (revive());
        return std::move(measured_);
    }

private:
    /// Covers the windows with the largest groups that fit.
    void cover(Position from) {
        pending_[0].reserve((round_.stretch.end() - from) / bounds_.windows(0));
        round_.for_each_range_of_starts(from, m_, [&](Position first, Position last) {
            for (std::size_t level = 0; level <= last_level_; ++level) {
                for (const std::size_t size = bounds_.windows(level); first + size <= last; first += size)
                    pending_[level].push_back({first});
            }
        });
    }

    /// Gives a level its quick bounds, tries the middle windows that look best, and splits what is not worth aligning.
    void screen(std::size_t level) {
        Groups& groups = pending_[level];
        in_parts(std::span(groups), 4 * bounds_.lanes(), [&](std::span<Group> part, std::size_t thread) {
            bounds_.screen(part, level, round_.stretch, memory_[thread]);
        });
        sift(groups, level);

        Groups probes;
        for (const Group* group : most_promising(groups, 2, 16 + groups.size() / 32))
            probes.push_back({group->start + bounds_.windows(level) / 2, group->bound, group->limit});
        align(probes, last_level_);
        estimate(probes);

        if (level == last_level_) return;
        sift(groups, level);
        std::erase_if(groups, [&](const Group& group) {
            if (bounds_.is_blurred(group)) split(group, level, pending_[level + 1]);
            return bounds_.is_blurred(group);
        });
    }

    /// Aligns a level, and splits what is left of it.
    void refine(std::size_t level) {
        Groups groups = std::exchange(pending_[level], {});
        sift(groups, level);
        align(groups, level);
        sift(groups, level);
        dive(groups, level);
        for (const Group& group : groups) split(group, level, pending_[level + 1]);
        levels_done_ = std::max(levels_done_, level + 1);
    }

    /// Follows the best of some aligned groups down to single windows, for better picks, and sifts the others by those.
    void dive(Groups& groups, std::size_t level) {
        if (level == last_level_) return estimate(groups);
        Groups parts;
        for (Group* group : most_promising(groups, 1, 8)) {
            split(*group, level, parts);
            group->bound = infinity;  // Its parts stand for it now, so the next sifting drops it.
        }
        align(parts, level + 1);
        sift(parts, level + 1);
        dive(parts, level + 1);
        sift(groups, level);
        pending_[level + 1].insert(pending_[level + 1].end(), parts.begin(), parts.end());
    }

    /// Measures the single windows that have hope, and makes the picks among exact sums alone.
    void measure() {
        Groups windows = std::exchange(pending_[last_level_], {});
        sift(windows, last_level_);
        align(windows, last_level_);
        estimate(windows);
        sift(windows, last_level_);

        const std::size_t earlier = measured_.size();
        for (const Group& window : windows) measured_.push_back(round_.stretch.candidate(0, window.start, m_));
        in_parts(std::span(measured_).subspan(earlier), 1, [&](std::span<Candidate> part, std::size_t) {
            for (Candidate& candidate : part) candidate.sum = exact_sum(candidate.start);
        });
        picks_ = selection_.pick(measured_);
        estimated_ = measured_;
    }

    /// Takes up the groups that were set aside and now have hope, if there are any.
    bool revive() {
        for (std::size_t level = 0; level <= last_level_; ++level) {
            std::erase_if(set_aside_[level], [&](Group& group) {
                if (!has_hope(group, level)) return false;
                pending_[level].push_back(group);
                return true;
            });
        }
        return !std::ranges::all_of(pending_, &Groups::empty);
    }

    /// Whether a window of the group could change the picks. If so, it notes the group's limit.
    bool has_hope(Group& group, std::size_t level) const {
        const Candidate* limit = &picks_.limit;
        if (group.bound > limit->sum) return false;
        const Position last_start = group.start + bounds_.windows(level) - 1;
        auto pick = std::ranges::upper_bound(picks_.picked, last_start, {}, &Candidate::end);
        for (; uses_overlaps_ && pick != picks_.picked.end() && pick->start < group.start + m_; ++pick)
            limit = &std::min(*limit, *pick);
        group.limit = limit->sum;
        return Candidate{group.bound, group.start} < *limit;
    }

    /// Keeps the groups that have hope. Sets the others aside, unless the final matches rule them out.
    void sift(Groups& groups, std::size_t level) {
        const double firm_limit = selection_.limit().sum;
        std::erase_if(groups, [&](Group& group) {
            if (has_hope(group, level)) return false;
            if (group.bound <= firm_limit) set_aside_[level].push_back(group);
            return true;
        });
    }

    /// The groups with the best guesses, but only one from a neighbourhood: so many for each match wanted, and more.
    std::vector<Group*> most_promising(Groups& groups, std::size_t per_match, std::size_t more) const {
        std::vector<Group*> best;
        Position neighbourhood = 0;
        for (Group& group : groups) {
            if (best.empty() || group.start - neighbourhood >= m_) {
                neighbourhood = group.start;
                best.push_back(&group);
            }
            best.back() = group.guess < best.back()->guess ? &group : best.back();
        }
        const std::size_t count = std::min(best.size(), per_match * (std::min(selection_.k(), best.size()) - 1) + more);
        std::ranges::nth_element(best, best.begin() + count, {}, &Group::guess);
        best.resize(count);
        return best;
    }

    void align(Groups& groups, std::size_t level) {
        in_parts(std::span(groups), bounds_.lanes(), [&](std::span<Group> part, std::size_t thread) {
            bounds_.align(part, level, round_.stretch, memory_[thread]);
        });
    }

    /// Renews the picks, with these aligned single windows.
    void estimate(const Groups& windows) {
        const std::size_t earlier = estimated_.size();
        for (const Group& window : windows) {
            if (window.bound <= window.limit)
                estimated_.push_back({bounds_.estimate(window.bound), window.start, window.start + m_});
        }
        if (estimated_.size() > earlier) picks_ = selection_.pick(estimated_);
    }

    void split(const Group& group, std::size_t level, Groups& parts) {
        const Position end = group.start + bounds_.windows(level);
        if (measure_if_flat(group.start, end)) return;
        for (Position start = group.start; start < end; start += bounds_.windows(level + 1))
            parts.push_back({start, group.bound, group.limit});
    }

    /// No bound could part the windows of a flat stretch, but they all have one sum.
    bool measure_if_flat(Position first, Position last) {
        const std::size_t dimensions = pattern_.dimensions;
        const std::span values = round_.stretch.series(first, last + m_ - 1).values;
        if (!std::ranges::equal(values.subspan(dimensions), values.first(values.size() - dimensions))) return false;
        if (flat_.start != first) flat_.sum = exact_sum(first);
        flat_.start = last;
        const Candidate firm_limit = selection_.limit();
        for (Position start = first; start < last && Candidate{flat_.sum, start} < firm_limit; ++start)
            measured_.push_back(round_.stretch.candidate(flat_.sum, start, m_));
        return true;
    }

    double exact_sum(Position start) const {
        std::vector<double> storage;
        const Series window = settings_.prepared(round_.stretch.series(start, start + m_), storage);
        return auto_pair_sum(Pair::of(pattern_, window, settings_.options.window), settings_.options, {});
    }

    /// Shares the items among the threads, in parts that are multiples of `unit`, and longer for a short pattern.
    template <class Item>
    void in_parts(std::span<Item> items, std::size_t unit, const auto& work) const {
        const std::size_t size = unit * std::max<std::size_t>(512 / m_, 1);
        parallel_for((items.size() + size - 1) / size, settings_.threads,
                     [&](std::size_t task, std::size_t thread) {
                         work(items.subspan(task * size, std::min(size, items.size() - task * size)), thread);
                     },
                     [&](std::size_t, std::size_t) { round_.progress(levels_done_, last_level_ + 1); });
    }

    Series pattern_;
    std::size_t m_;
    const GroupBounds& bounds_;
    const Settings& settings_;
    const Round& round_;
    const Selection& selection_;
    std::size_t last_level_;

    /// Each window is measured, or in one group of some level, or out for good.
    std::vector<Groups> pending_;
    std::vector<Groups> set_aside_;
    std::size_t levels_done_ = 0;
    std::vector<Candidate> measured_;
    /// The sum of the last flat group, and where one that overlaps it and so has the same sum would start.
    Candidate flat_{0, UINT64_MAX};
    std::vector<AlignedBuffer<float>> memory_;

    /// The measured windows too.
    std::vector<Candidate> estimated_;
    Picks picks_;
    bool uses_overlaps_ = true;
};

class GroupScan final : public Scan {
public:
    GroupScan(Series pattern, const Settings& settings, const Routines& routines)
        : settings_(settings),
          storage_(pattern.values.begin(), pattern.values.end()),
          pattern_(settings.prepared({storage_, pattern.dimensions}, normalised_)),
          bounds_(pattern_, settings, routines) {}

    /// Windows whose fate is open are searched again in the next round.
    Position search(const Round& round, Selection& selection) override {
        std::vector<Candidate> found = BranchAndBound(pattern_, bounds_, settings_, round, selection).run(next_);
        const Position frontier = std::max(next_, round.frontier(pattern_.length()));
        return next_ = std::max(next_, selection.settle(found, frontier, round.stretch).begin);
    }

private:
    const Settings& settings_;
    std::vector<double> storage_;
    std::vector<double> normalised_;
    Series pattern_;
    GroupBounds bounds_;
    Position next_ = 0;
};

}  // namespace

std::unique_ptr<Scan> make_group_scan(Series pattern, const Settings& settings) {
    const KernelOptions& options = settings.options;
    const Routines* const routines = routines_for<Routines>(options.isa);
    const bool is_plain = options.distance().is_plain_dtw() && !options.independent && options.weights.empty();
    if (routines == nullptr || !is_plain || settings.kernel != &auto_kernel() ||
        pattern.values.size() > GroupBounds::most_values)
        return nullptr;
    return std::make_unique<GroupScan>(pattern, settings, *routines);
}

}  // namespace sketchwarp::subsequences
