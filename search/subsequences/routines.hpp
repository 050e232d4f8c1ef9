// What the search for patterns has compiled for each instruction set, and the plain data that it takes.
#pragma once

#include <cstddef>

#include "elastic/point_cost.hpp"
#include "simd/dispatch.hpp"

namespace sketchwarp::subsequences {

struct FreeJob;

/// Values in lanes of floats are held within this, so that no sum of their squares overflows.
inline constexpr float greatest_float = 0x1p40F;

/// A group of adjacent windows in each lane, to be bounded against one pattern. See vector/group_ranges.hpp and
/// vector/group_bound.hpp.
struct GroupJob {
    /// The pattern's m points. Raw values are measured from `origin`, and multiplied by `scale`.
    const float* pattern = nullptr;
    std::size_t m = 0;
    std::size_t radius = 0;
    AnyPointCost cost{};
    bool znorm = true;
    const double* origin = nullptr;
    double scale = 1;

    /// How many windows a group has, which is at most m. Together they have `span()` points.
    std::size_t windows = 1;
    /// For each of those points, the least and the greatest values of the pattern that it may be matched with.
    const float* lowest = nullptr;
    const float* highest = nullptr;

    /// For each lane, the group's first point, and a finite limit above which its bound is of no interest.
    const double* const* points = nullptr;
    const float* limits = nullptr;
    /// Receives a bound for each lane. One above the limit only says that the true bound is above the limit too.
    float* bounds = nullptr;
    /// Receives from `screen_groups` roughly the distance of each middle window without warping.
    float* guesses = nullptr;
    /// Receives the cost of the ranges' radii, which says how loose each bound may be.
    float* blurs = nullptr;
    /// Room for `vectors()` aligned vectors.
    float* memory = nullptr;

    [[gnu::always_inline]] std::size_t span() const { return m + windows - 1; }
    [[gnu::always_inline]] std::size_t vectors() const { return (span() + 4) * (2 * cost.dimensions() + 3); }
};

struct Routines {
    std::size_t vector_bytes;
    /// By LB_Keogh.
    void (*screen_groups)(const GroupJob&);
    /// By DTW.
    void (*align_groups)(const GroupJob&);
    void (*sweep_columns)(const FreeJob&);
};

}  // namespace sketchwarp::subsequences
