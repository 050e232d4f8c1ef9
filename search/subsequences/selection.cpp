#include "search/subsequences/selection.hpp"

#include <algorithm>
#include <map>

namespace sketchwarp::subsequences {

Picks Selection::pick(std::vector<Candidate>& candidates) const {
    std::sort(candidates.begin(), candidates.end());
    Picks picks{.picked = {}, .limit = limit()};
    std::map<Position, const Candidate*> by_end;
    for (const Candidate& candidate : candidates) {
        if (picks.limit < candidate) break;
        const auto next = by_end.upper_bound(candidate.start);
        if (next != by_end.end() && next->second->start < candidate.end) continue;
        by_end.emplace_hint(next, candidate.end, &candidate);

        // The k best are now these picks and as many of the final matches as there is room for.
        const std::size_t room = k_ - by_end.size();
        if (room > matches_.size()) continue;
        picks.limit = room == 0 ? candidate : std::max(candidate, matches_[room - 1].candidate);
        if (room == 0) break;
    }
    for (const auto& [end, candidate] : by_end) picks.picked.push_back(*candidate);
    return picks;
}

Selection::Rest Selection::settle(std::vector<Candidate>& candidates, Position frontier, const Stretch& stretch) {
    Picks picks = pick(candidates);
    Position longest = 0;
    for (const Candidate& candidate : candidates) longest = std::max(longest, candidate.end - candidate.start);

    // A pick is open if it overlaps what may still be picked from `begin` on, in place of something better than it.
    Position begin = frontier;
    double better = -std::numeric_limits<double>::infinity();
    for (; !picks.picked.empty(); picks.picked.pop_back()) {
        const Candidate& last = picks.picked.back();
        if (last.end <= frontier && (last.end <= begin || last.sum <= better)) break;
        begin = std::min(begin, last.start - std::min(last.start, longest - 1));
        better = last.sum;
    }

    const auto earlier = static_cast<std::ptrdiff_t>(matches_.size());
    for (const Candidate& candidate : picks.picked) {
        const auto points = keeps_points_ ? stretch.series(candidate.start, candidate.end).values : Series{}.values;
        matches_.push_back({candidate, {points.begin(), points.end()}});
        settled_ = candidate.end;
    }
    std::sort(matches_.begin() + earlier, matches_.end());
    std::inplace_merge(matches_.begin(), matches_.begin() + earlier, matches_.end());
    if (matches_.size() > k_) matches_.resize(k_);

    begin = std::max(begin, settled_);
    std::erase_if(candidates, [&](const Candidate& each) { return each.start < begin || picks.limit < each; });
    return {begin, picks.limit};
}

std::vector<Occurrence> Selection::matches() && {
    std::vector<Occurrence> matches;
    for (auto& [found, points] : matches_)
        matches.push_back({found.sum, 0, found.start, found.end, found.first_time, found.last_time, std::move(points)});
    return matches;
}

}  // namespace sketchwarp::subsequences
