#include "plots/numbers.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <string_view>

namespace sketchwarp::plots {

std::string rounded(double value) {
    if (std::isnan(value)) return "";
    if (std::abs(value) < 999.5 || std::abs(value) >= 1e15) return fmt::format("{:.3g}", value);
    std::string digits = fmt::format("{:.0f}", std::abs(value));
    for (auto comma = std::ssize(digits) - 3; comma > 0; comma -= 3) digits.insert(comma, 1, ',');
    return fmt::format("{}{}", value < 0 ? "-" : "", digits);
}

std::string two_places(double value) {
    // Adding zero turns -0 into 0.
    return std::isnan(value) ? "" : fmt::format("{:.2f}", std::round(100 * value) / 100 + 0.0);
}

std::string percentage(double share) { return std::isnan(share) ? "" : fmt::format("{:.1f}%", 100 * share); }

std::string change(double ratio) {
    return std::isnan(ratio) ? "" : fmt::format("{:+.0f}%", std::round(100 * (ratio - 1)) + 0.0);
}

std::string duration(double seconds) {
    if (std::isnan(seconds)) return "";
    constexpr std::array units{"s", "ms", "µs", "ns"};
    std::size_t unit = 0;
    for (; unit + 1 < units.size() && seconds != 0 && std::abs(seconds) < 0.9995; ++unit) seconds *= 1000;
    return fmt::format("{} {}", rounded(seconds), units[unit]);
}

std::string power_of_ten(double value) {
    constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const std::string scientific = fmt::format("{:.3e}", value);
    const std::string_view digits = std::string_view(scientific).substr(0, 5);
    const std::string_view factor = digits.substr(0, digits.find_last_not_of("0.") + 1);
    std::string text = factor == "1" ? "10" : fmt::format("{}×10", factor);
    const int exponent = std::stoi(scientific.substr(6));
    for (const char digit : std::to_string(exponent)) text += digit == '-' ? "⁻" : raised[digit - '0'];
    return text;
}

}  // namespace sketchwarp::plots
