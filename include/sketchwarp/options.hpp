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
class Window {
public:
    /// No limit.
    Window() = default;

    static Window of_radius(std::size_t radius) { return {Unit::points, radius}; }

    /// Reads "none", a radius such as "42", or a share of the longer series such as "7.5%". Throws UsageError.
    static Window parse(std::string_view text);

    /// At most max(m, n). A percentage is rounded up, in exact arithmetic.
    std::size_t radius(std::size_t m, std::size_t n) const;

    /// The text that `parse` reads back.
    std::string text() const;

    bool operator==(const Window&) const = default;

private:
    enum class Unit { none, points, millionths_of_percent };

    Window(Unit unit, std::uint64_t amount) : unit_(unit), amount_(amount) {}

    Unit unit_ = Unit::none;
    std::uint64_t amount_ = 0;
};

/// Which elastic measure compares two series, with its parameters.
class ElasticMeasure {
public:
    static constexpr std::size_t most_parameters = 2;

    /// DTW.
    ElasticMeasure() = default;

    /// Reads a name, then any numbers that replace its defaults, each after a colon: "dtw", "adtw" or "adtw:0.5".
    /// Throws UsageError.
    static ElasticMeasure parse(std::string_view text);

    /// Of every measure, DTW first.
    static std::vector<std::string_view> names();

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

/// What every DTW call takes. Only the measure, the cost and the window affect results.
struct Options {
    /// By default squared, but mean-abs for DTW between sketches.
    std::optional<Cost> cost{};
    Window window{};
    std::string kernel = "auto";
    /// By default the widest that the CPU has.
    std::optional<Isa> isa{};
    /// 0 means every core.
    std::size_t threads = 0;
    ElasticMeasure measure{};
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

    /// What the options mean for comparing series of these two kinds. Every default is decided here.
    static Distance of(const Options& options, Dataset::Kind first = Dataset::Kind::series,
                       Dataset::Kind second = Dataset::Kind::series);
};

}  // namespace sketchwarp
