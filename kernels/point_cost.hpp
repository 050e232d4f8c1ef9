// The cost of matching two points. Its order of operations defines the bits that every kernel must return.
#pragma once

#include <cmath>
#include <cstddef>

#include "sketchwarp/options.hpp"

namespace sketchwarp {

/// Mean-abs is left undivided. `FixedDimensions` is 0 when the number is known only at run time.
template <Cost Kind, std::size_t FixedDimensions>
struct PointCost {
    std::size_t any_dimensions = FixedDimensions;

    std::size_t dimensions() const { return FixedDimensions > 0 ? FixedDimensions : any_dimensions; }

    double operator()(const double* a, const double* b) const {
        double sum = term(a[0] - b[0]);
        for (std::size_t d = 1; d < dimensions(); ++d) sum += term(a[d] - b[d]);
        return Kind == Cost::euclidean ? std::sqrt(sum) : sum;
    }

    static double term(double difference) {
        return Kind == Cost::mean_abs ? std::abs(difference) : difference * difference;
    }
};

/// Calls `use` with the PointCost of this kind, unrolled for one or two dimensions.
template <class Use>
auto with_point_cost(Cost cost, std::size_t dimensions, Use use) {
    const auto of_kind = [&]<Cost Kind>() {
        if (dimensions == 1) return use(PointCost<Kind, 1>{});
        if (dimensions == 2) return use(PointCost<Kind, 2>{});
        return use(PointCost<Kind, 0>{dimensions});
    };
    if (cost == Cost::mean_abs) return of_kind.template operator()<Cost::mean_abs>();
    if (cost == Cost::squared) return of_kind.template operator()<Cost::squared>();
    return of_kind.template operator()<Cost::euclidean>();
}

/// What a sum of point costs is divided by, once, to become a distance.
inline double divisor(Cost cost, std::size_t dimensions) {
    return cost == Cost::mean_abs ? static_cast<double>(dimensions) : 1;
}

}  // namespace sketchwarp
