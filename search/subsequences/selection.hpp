// Which candidates become matches: take the best, drop all that overlap it, and repeat.
//
// A candidate that starts later never ends earlier, for a free length too. So a new candidate overlaps at most one
// pick, the last. If it displaces that one, it may free an earlier candidate, which may displace the pick before, and
// so on backwards, each time one for one, and each time a worse one. Two things follow.
//
// - The number of picks within any limit never falls as the stream goes on. So what is worse than the k-th pick of
// today
//   will never be a match.
// - A pick is final, unless it may overlap a candidate to come, or the next pick is better, near and not final itself.
#pragma once

#include <vector>

#include "search/subsequences/stream.hpp"
#include "sketchwarp/subsequences/find.hpp"

namespace sketchwarp::subsequences {

struct Picks {
    /// In order of position.
    std::vector<Candidate> picked;
    /// The worst candidate that could be a match beside them: the k-th best, if there are that many.
    Candidate limit;
};

/// The final matches of one pattern.
class Selection {
public:
    Selection(std::size_t k, double greatest_sum, bool keeps_points)
        : k_(k), cutoff_{greatest_sum, UINT64_MAX}, keeps_points_(keeps_points) {}

    std::size_t k() const { return k_; }
    bool keeps_points() const { return keeps_points_; }

    /// The worst candidate that could still join the final matches.
    Candidate limit() const { return matches_.size() < k_ ? cutoff_ : matches_.back().candidate; }

    /// What would be picked if there were no other candidates. They lie after the final matches. Sorts them.
    Picks pick(std::vector<Candidate>& candidates) const;

    /// What is left open by `settle`.
    struct Rest {
        /// No further match starts before this.
        Position begin = 0;
        Candidate limit;
    };

    /// Keeps the picks that are final, given that no candidate to come starts before `frontier`, and removes the
    /// candidates that are thereby decided. A candidate may be missing if a better pick overlaps it.
    Rest settle(std::vector<Candidate>& candidates, Position frontier, const Stretch& stretch);

    /// Best first, with sums for distances and positions in the stream.
    std::vector<Occurrence> matches() &&;

private:
    struct Kept {
        Candidate candidate;
        std::vector<double> points;

        bool operator<(const Kept& other) const { return candidate < other.candidate; }
    };

    std::size_t k_;
    Candidate cutoff_;
    bool keeps_points_;
    /// The best k at most, best first.
    std::vector<Kept> matches_;
    /// Where the last of them in the stream ends.
    Position settled_ = 0;
};

}  // namespace sketchwarp::subsequences
