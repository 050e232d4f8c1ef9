#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sketchwarp/dataset.hpp"
#include "sketchwarp/isa.hpp"

namespace sketchwarp {

/// The cost of matching two points.
enum class Cost {
    mean_abs,   ///< The mean absolute difference of their coordinates.
    squared,    ///< The sum of squared differences.
    euclidean,  ///< The root of that sum.
};

/// One of mean-abs, squared and euclidean.
std::string_view name_of(Cost cost);

/// Throws UsageError for an unknown name.
Cost parse_cost(std::string_view name);

/// How far a path may stray from the diagonal. For lengths m and n, radius r allows
/// -r - max(0, m - n) <= j - i <= r + max(0, n - m), so a path always exists and the distance is symmetric.
/// Itakura's parallelogram, as tslearn has it, instead keeps a path's slope from either corner within a factor of the
/// straight line's; between short or very unequal series it may allow no path.
class Window {
public:
    /// No limit.
    Window() = default;

    static Window of_radius(std::size_t radius) { return {Unit::points, radius}; }

    /// Reads "none", a radius such as "42", a share of the longer series such as "7.5%", or "itakura" with a slope of 2
    /// or another, as "itakura:1.5". Throws UsageError.
    static Window parse(std::string_view text);

    /// At most max(m, n). A percentage is rounded up, in exact arithmetic.
    std::size_t radius(std::size_t m, std::size_t n) const;

    /// Of a parallelogram; otherwise 0.
    double slope() const { return unit_ == Unit::millionths_of_slope ? static_cast<double>(amount_) / 1e6 : 0; }

    /// The window that has the same radius when each series has one point more.
    Window with_lead_point() const {
        return {unit_ == Unit::millionths_of_percent ? Unit::percent_without_lead : unit_, amount_};
    }

    /// The text that `parse` reads back.
    std::string text() const;

    bool operator==(const Window&) const = default;

private:
    enum class Unit { none, points, millionths_of_percent, percent_without_lead, millionths_of_slope };

    Window(Unit unit, std::uint64_t amount) : unit_(unit), amount_(amount) {}

    Unit unit_ = Unit::none;
    std::uint64_t amount_ = 0;
};

/// DTW's steps and their weights, by dtw-python's names.
enum class Steps { symmetric1, symmetric2, asymmetric, symmetricP05, symmetricP1, symmetricP2 };

/// Whether some of the steps span several cells.
inline bool has_long_steps(Steps steps) { return steps != Steps::symmetric1 && steps != Steps::symmetric2; }

std::string_view name_of(Steps steps);

/// Throws UsageError for an unknown name.
Steps parse_steps(std::string_view name);

struct Options;

/// Which elastic measure compares two series, with its parameters.
class ElasticMeasure {
public:
    static constexpr std::size_t most_parameters = 2;

    /// DTW.
    ElasticMeasure() = default;

    /// Reads a name, then any numbers that replace its defaults, each after a colon: "dtw", "msm" or "twe:0.01:1".
    /// Throws UsageError.
    static ElasticMeasure parse(std::string_view text);

    /// What is worth trying on these series: the numbers that the text gives stay, and each of the others takes several
    /// values that suit the series' spread under the options' cost and weights. Throws UsageError.
    static std::vector<ElasticMeasure> candidates(std::string_view text, const Dataset& series, const Options& options);

    /// Of every measure, DTW first.
    static std::vector<std::string_view> names();
    /// A name with its defaults, or with a word in capitals where there is none, as "edr:EPSILON". Throws UsageError.
    static std::string usage(std::string_view name);

    std::string_view name() const;
    /// The text that `parse` reads back, with every parameter.
    std::string text() const;

    /// Its position in `names()`.
    std::size_t rule() const { return rule_; }
    bool is_dtw() const { return rule_ == 0; }
    double parameter(std::size_t position) const { return parameters_[position]; }

    bool operator==(const ElasticMeasure&) const = default;

private:
    std::size_t rule_ = 0;
    std::array<double, most_parameters> parameters_{};
};

struct Kernel;

/// What every DTW call takes. The kernel, the instruction set, the threads and the expected k never affect results.
struct Options {
    /// By default the measure's own. DTW's is squared, but mean-abs between sketches.
    std::optional<Cost> cost{};
    Window window{};
    std::string kernel = "auto";
    /// By default the widest that the CPU has.
    std::optional<Isa> isa{};
    /// 0 means every core.
    std::size_t threads = 0;
    ElasticMeasure measure{};
    /// For DTW alone.
    Steps steps = Steps::symmetric1;
    /// Divides the distance by m + n, or for the steps `asymmetric` by m.
    bool normalised = false;
    /// Aligns each channel alone, and adds up their distances.
    bool independent = false;
    /// None, or a factor for each channel's term in the cost.
    std::vector<double> weights{};
    /// The k that an `Index` will be asked for, so that `auto` builds what suits it. Any other k works too.
    std::size_t expected_k = 1;
    /// If set, it is used in place of the kernel that is named above.
    std::shared_ptr<const Kernel> own_kernel{};
};

/// All that defines the distance between two series, with no default left open.
struct Distance {
    ElasticMeasure measure{};
    Cost cost = Cost::squared;
    Window window{};
    Steps steps = Steps::symmetric1;
    bool normalised = false;
    bool independent = false;
    std::vector<double> weights{};

    /// What the options mean for comparing series of these two kinds. Every default is decided here. Throws
    /// UsageError for a combination that means nothing.
    static Distance of(const Options& options, Dataset::Kind first = Dataset::Kind::series,
                       Dataset::Kind second = Dataset::Kind::series);

    /// Whether it is DTW by the usual steps in a band, not normalised.
    bool is_plain_dtw() const {
        return measure.is_dtw() && steps == Steps::symmetric1 && !normalised && window.slope() == 0;
    }
    /// Whether swapping the two series changes no bit of it.
    bool is_symmetric() const { return steps != Steps::asymmetric && window.slope() == 0; }
    /// Whether some pairs may have no path, and so an infinite distance.
    bool may_lack_path() const { return has_long_steps(steps) || window.slope() > 0; }

    /// Such as "measure msm:1, cost euclidean, independent". It leaves out the window, and DTW's name.
    std::string text() const;
};

}  // namespace sketchwarp
