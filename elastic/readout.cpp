#include "elastic/readout.hpp"

#include "elastic/rules.hpp"

namespace sketchwarp {

Readout::Readout(const Distance& distance, std::size_t dimensions)
    : recurrence_(Recurrence::of(distance, dimensions)), steps_(distance.steps), normalised_(distance.normalised) {
    const RuleTraits& traits = traits_of(distance.measure);
    lead_ = traits.has_gaps ? 1 : 0;
    is_raw_ = !normalised_ && (traits.total == Total::sum || traits.total == Total::greatest);
}

double Readout::greatest_raw(double cutoff, std::size_t m, std::span<const std::uint32_t> lengths) const {
    if (is_raw_) return cutoff;
    double greatest = 0;
    for (std::uint32_t previous = 0; const std::uint32_t n : lengths) {
        if (std::exchange(previous, n) != n) greatest = std::max(greatest, convert_back(cutoff, m, n));
    }
    return greatest;
}

double Readout::path_divisor(std::size_t m, std::size_t n) const {
    return static_cast<double>(!normalised_ ? 1 : steps_ == Steps::asymmetric ? m : m + n - 2 * lead_);
}

double Readout::convert(double raw, std::size_t m, std::size_t n) const {
    return with_rule(recurrence_, [&](auto rule) { return rule.distance(raw, m - lead_, n - lead_); }) /
           path_divisor(m, n);
}

double Readout::convert_back(double cutoff, std::size_t m, std::size_t n) const {
    // A sum whose quotient rounds to the cutoff or below is less than the next double up, times the divisor.
    if (normalised_) cutoff = std::nextafter(cutoff, infinity) * path_divisor(m, n);
    return with_rule(recurrence_, [&](auto rule) { return rule.greatest_raw(cutoff, m - lead_, n - lead_); });
}

double divisor(const Distance& distance, std::size_t dimensions) {
    const bool is_undivided = !distance.independent && traits_of(distance.measure).total != Total::count;
    return is_undivided ? divisor(distance.cost, dimensions) : 1;
}

}  // namespace sketchwarp
