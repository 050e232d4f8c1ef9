// A user's distance in C or C++, as a kernel. docs/adding-a-kernel.md is the contract, and c/prelude.h lists its
// symbols.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "harness/plugins/isolation.hpp"
#include "harness/plugins/library.hpp"
#include "harness/plugins/traits.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp::harness {

/// Foreign code may add in another order than ours, so it is held to nine digits.
inline constexpr double foreign_tolerance = 1e-9;

/// Whether a value is the right one, to those digits of its size plus `scale`.
bool agrees_to_nine_digits(double value, double right, double scale = 0);

/// The size of the terms that may cancel in a soft measure of series of these lengths. For any other it is 0.
double cancelling_scale(const ElasticMeasure& measure, std::size_t m, std::size_t n);

/// As `dtw`, but a pair with no path is infinitely far apart.
double distance_or_infinity(Series a, Series b, Options options);

/// Throws UsageError if the name is that of one of our kernels, or one of the others, in any letter case.
void require_new_kernel_name(std::string_view name, const std::vector<std::string>& others);

class Plugin : public std::enable_shared_from_this<Plugin> {
public:
    using PairFunction = double (*)(const double* a, std::size_t m, const double* b, std::size_t n,
                                    std::size_t dimensions, std::size_t radius, double cutoff);

    /// To be called through std::make_shared. See `load_library` for the notes, and `Isolation` for `poll`.
    Plugin(const std::filesystem::path& file, const Notes& notes, Progress poll = {});

    /// Makes it the kernel of these options, and its traits their measure and cost.
    void use_in(Options& options) const;

    /// Throws UsageError, with the reason, unless its traits allow the distance on these series.
    void require_fit(const Distance& wanted, const Dataset& series, std::size_t other_length) const;

    /// Says which symbols it defines and which it does not, so that a misspelt one is noticed.
    std::string describe_symbols() const;

    /// The file's name without its ending.
    const std::string name;
    const Library library;
    const PluginTraits traits;
    const Isolation isolation;

    const PairFunction distance;
    /// These are null if it does not define them.
    const PairFunction lower_bound;
    std::size_t* const cells;
    double* const parameter;

    const Kernel& kernel() const { return kernel_; }

private:
    class Index;

    PrepareClosure prepare_;
    Kernel kernel_;
    /// Held while it runs, unless it is reentrant.
    mutable std::mutex turn_;
};

using Plugins = std::vector<std::shared_ptr<const Plugin>>;

}  // namespace sketchwarp::harness
