#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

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

/// What every DTW call takes. Only the cost and the window affect results.
struct Options {
    /// By default mean-abs for sketches, and squared for other series.
    std::optional<Cost> cost{};
    Window window{};
    std::string kernel = "auto";
    /// By default the widest that the CPU has.
    std::optional<Isa> isa{};
    /// 0 means every core.
    std::size_t threads = 0;
};

}  // namespace sketchwarp
