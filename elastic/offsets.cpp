#include "elastic/offsets.hpp"

#include "core/fail.hpp"
#include "elastic/rules.hpp"

namespace sketchwarp {

Offsets::Offsets(const Recurrence& recurrence)
    : recurrence_(recurrence),
      are_used_(with_rule(recurrence, []<class Rule>(Rule) { return UsesOffsets<Rule>; })),
      are_weights_(with_rule(recurrence, []<class Rule>(Rule) {
          return requires { Rule::offsets_are_weights; };
      })) {}

std::span<const double> Offsets::table(std::size_t longer) {
    if (are_weights_ && recurrence_.parameters[0] > steepest_weights(longer)) {
        fail<UsageError>("with {} points, g = {} makes the weights near the diagonal underflow; keep it to {} or less",
                         longer, recurrence_.parameters[0], steepest_weights(longer));
    }
    std::vector<double>& table = tables_[longer];
    if (!table.empty()) return table;
    table.resize(longer);
    with_rule(recurrence_, [&]<class Rule>(Rule rule) {
        if constexpr (UsesOffsets<Rule>) {
            for (std::size_t offset = 0; offset < longer; ++offset) table[offset] = rule.by_offset(offset, longer);
        }
    });
    return table;
}

}  // namespace sketchwarp
