// Detections are judged image by image, then ranked class by class.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "metrics/greedy.hpp"
#include "sketchwarp/measures.hpp"

namespace sketchwarp {

enum class Outcome : std::uint8_t { unmatched, matched, ignored };

/// What became of one detection in its image.
struct Verdict {
    double score = 0;
    /// COCO's settings in which it matched a truth that counts, and any truth.
    Settings hits = 0;
    Settings matches = 0;
    std::uint32_t label = 0;
    /// Among the detections of its class in its image, from 0.
    std::uint32_t rank = 0;
    /// A bit for each size band that holds its area.
    std::uint8_t bands = 0;
    Outcome by_voc_rule = Outcome::unmatched;
    Outcome by_chosen_rule = Outcome::unmatched;
};

/// Setting `band * thresholds + t` is threshold t in that size band.
namespace coco {

inline constexpr std::size_t thresholds = 10;
inline constexpr std::size_t bands = 4;
inline constexpr double least_overlap = 0.5;

std::uint8_t bands_of(double area);

/// Fills in `hits` and `matches`. The candidates pair boxes of the same class, and the verdicts are by result.
void judge(std::span<Match> candidates, std::span<const LabelledBox> truths, std::span<Verdict> verdicts);

/// The truths of one class that count in each size band.
struct TruthCounts {
    std::array<std::size_t, bands> in_band{};

    void add(const LabelledBox& truth);
};

/// Fills in COCO's figures from the verdicts of one class, highest score first.
void summarise(std::span<const Verdict> ranked, const TruthCounts& truths, std::size_t max_detections,
               ClassDetections& figures);

}  // namespace coco
}  // namespace sketchwarp
