#pragma once

#include <cstdint>
#include <vector>

#include "simd/aligned_buffer.hpp"
#include "sketchwarp/isa.hpp"
#include "vision/placement.hpp"
#include "vision/pyramid.hpp"

namespace sketchwarp::vision {

/// A window of a level that passed every stage.
struct PassedWindow {
    int column = 0;
    int row = 0;
    /// Of the last stage.
    double votes = 0;
};

struct SliceResult {
    /// In no fixed order.
    std::vector<PassedWindow> passed;
    /// As in ScanCounts.
    std::vector<std::uint64_t> reached;
};

/// Memory that one thread reuses from slice to slice. It carries no results.
struct TileScratch {
    AlignedBuffer<std::uint32_t> integrals, squares, pixels, packed;
    AlignedBuffer<std::uint16_t> blended;
    AlignedBuffer<std::int32_t> firsts, weights;
    AlignedBuffer<float> gains;
    AlignedBuffer<std::int32_t> origins, windows;
    AlignedBuffer<std::uint32_t> passed;
    AlignedBuffer<double> votes;
    std::vector<Tap> row_taps;
};

/// Runs a valid cascade over slices of grey images. Immutable.
class Scanner {
public:
    explicit Scanner(Cascade cascade);

    const Cascade& cascade() const { return cascade_; }

    SliceResult scan(const Image& image, const Slice& slice, Isa isa, TileScratch& scratch) const;

private:
    SliceResult scan_plainly(const Image& image, const Slice& slice) const;

    Cascade cascade_;
    TilePlan every_pixel_;
    TilePlan every_other_pixel_;
    PlacedCascade packed_;
};

}  // namespace sketchwarp::vision
