#pragma once

#include <algorithm>

#include "sketchwarp/dataset.hpp"

namespace sketchwarp::testing {

/// Whether both have the same kind, values, strokes and labels.
inline bool same_series(const Dataset& a, const Dataset& b) {
    if (a.kind() != b.kind() || a.dimensions() != b.dimensions() || !std::ranges::equal(a.labels(), b.labels()))
        return false;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (!std::ranges::equal(a[i].values, b[i].values)) return false;
        if (!std::ranges::equal(a.stroke_starts(i), b.stroke_starts(i))) return false;
    }
    return true;
}

}  // namespace sketchwarp::testing
