#pragma once

#include <cstdint>
#include <vector>

#include "sketchwarp/isa.hpp"
#include "vision/aligned.hpp"
#include "vision/placement.hpp"
#include "vision/pyramid.hpp"

namespace sketchwarp {

/// A window of a level that passed every stage.
struct Hit {
    int column = 0;
    int row = 0;
    /// Of the last stage.
    double votes = 0;
};

struct BandResult {
    /// In no fixed order.
    std::vector<Hit> hits;
    /// As in ScanCounts.
    std::vector<std::uint64_t> reached;
};

/// Memory that one thread reuses from band to band. It carries no results.
struct TileScratch {
    AlignedVector<std::uint32_t> integrals, squares, pixels, packed;
    AlignedVector<std::uint16_t> blended;
    AlignedVector<std::int32_t> firsts, weights;
    AlignedVector<float> gains;
    std::vector<Tap> row_taps;
    std::vector<std::int32_t> origins, windows;
    std::vector<std::uint32_t> passed;
    std::vector<double> votes;
};

/// Runs a valid cascade over bands of grey images. Immutable.
class Scanner {
public:
    explicit Scanner(Cascade cascade);

    const Cascade& cascade() const { return cascade_; }

    BandResult scan(const Image& image, const Band& band, Isa isa, TileScratch& scratch) const;

private:
    BandResult scan_plainly(const Image& image, const Band& band) const;

    Cascade cascade_;
    TilePlan every_pixel_;
    TilePlan every_other_pixel_;
    PlacedCascade packed_;
};

}  // namespace sketchwarp
