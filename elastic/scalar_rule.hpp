#pragma once

#include "elastic/offsets.hpp"
#include "sketchwarp/dataset.hpp"

namespace sketchwarp {

/// What an engine keeps of its rule from pair to pair.
struct ScalarRule {
    explicit ScalarRule(const Recurrence& given) : recurrence(given), offsets(given) {}

    /// Returns `use(pair_cells)`. It is defined in pair_cells.hpp; see `with_rule_and_cost` for `Unrolls`.
    template <bool Unrolls = true>
    auto on(Series a, Series b, const auto& use);

    Recurrence recurrence;
    Offsets offsets;
};

}  // namespace sketchwarp
