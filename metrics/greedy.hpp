// COCO's matching rule, for up to 64 settings at once: each bit of a word is one threshold and size band.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "sketchwarp/matching.hpp"

namespace sketchwarp {

using Settings = std::uint64_t;

/// `reached(overlap)` gives the settings whose threshold an overlap meets, and `counted(truth)` those in which a truth
/// is not ignored. Calls `keep(candidate, settings)` for each match, result after result.
template <class Reached, class Counted, class Keep>
void match_greedily(std::span<Match> candidates, std::span<const LabelledBox> truths, Reached reached, Counted counted,
                    Keep keep) {
    std::ranges::sort(candidates, [](const Match& a, const Match& b) {
        return std::tie(a.result, b.overlap, b.truth) < std::tie(b.result, a.overlap, a.truth);
    });
    std::vector<Settings> taken(truths.size());
    for (auto first = candidates.begin(); first != candidates.end();) {
        const auto last =
            std::find_if(first, candidates.end(), [&](const Match& m) { return m.result != first->result; });
        Settings open = ~Settings{0};
        for (const bool ignored_too : {false, true}) {
            for (const Match& candidate : std::span(first, last)) {
                const LabelledBox& truth = truths[candidate.truth];
                Settings won = open & reached(candidate.overlap) & ~taken[candidate.truth];
                if (!ignored_too) won &= counted(truth);
                if (won == 0) continue;
                if (truth.role != Role::crowd) taken[candidate.truth] |= won;
                open &= ~won;
                keep(candidate, won);
            }
        }
        first = last;
    }
}

}  // namespace sketchwarp
