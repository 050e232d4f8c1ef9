#include "sketchwarp/options.hpp"

#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace sketchwarp {
namespace {

constexpr std::array<std::string_view, 3> cost_names{"mean-abs", "squared", "euclidean"};

constexpr std::array<std::string_view, 6> steps_names{"symmetric1",   "symmetric2",  "asymmetric",
                                                      "symmetricP05", "symmetricP1", "symmetricP2"};

constexpr std::size_t percent_decimals = 6;
constexpr std::uint64_t one_percent = 1'000'000;
constexpr std::uint64_t hundred_percent = 100 * one_percent;

/// Reads the digits as an integer, because 0.29 * 100 is not 29 in floating point.
std::optional<std::uint64_t> parse_millionths(std::string_view number) {
    const std::size_t dot = std::min(number.find('.'), number.size());
    std::string decimals(number.substr(std::min(dot + 1, number.size())));
    if (decimals.size() > percent_decimals || dot + decimals.size() == 0) return std::nullopt;
    decimals.resize(percent_decimals, '0');
    return parse_count(std::string(number.substr(0, dot)) + decimals);
}

}  // namespace

std::string_view name_of(Cost cost) { return cost_names[static_cast<std::size_t>(cost)]; }

Cost parse_cost(std::string_view name) { return static_cast<Cost>(find_name("cost", name, cost_names)); }

std::string_view name_of(Steps steps) { return steps_names[static_cast<std::size_t>(steps)]; }

Steps parse_steps(std::string_view name) { return static_cast<Steps>(find_name("step pattern", name, steps_names)); }

Window Window::parse(std::string_view text) {
    text = trim(text);
    if (lower_case(text) == "none") return {};
    if (const auto radius = parse_count(text)) return of_radius(*radius);
    if (const std::size_t colon = text.find(':'); lower_case(trim(text.substr(0, colon))) == "itakura") {
        const auto slope = parse_millionths(colon == std::string_view::npos ? "2" : trim(text.substr(colon + 1)));
        if (slope >= one_percent && slope <= 1000 * one_percent) return {Unit::millionths_of_slope, *slope};
        fail<UsageError>("bad window '{}': the slope is from 1 to 1000, with up to {} decimals", text,
                         percent_decimals);
    }
    if (text.ends_with('%')) {
        const auto share = parse_millionths(trim(text.substr(0, text.size() - 1)));
        if (share && *share <= hundred_percent) return {Unit::millionths_of_percent, *share};
    }
    fail<UsageError>(
        "bad window '{}': give a radius such as 42, a share from 0% to 100% with up to {} decimals, itakura[:SLOPE], "
        "or none",
        text, percent_decimals);
}

std::size_t Window::radius(std::size_t m, std::size_t n) const {
    const std::uint64_t longer = std::max(m, n);
    if (unit_ == Unit::none || unit_ == Unit::millionths_of_slope) return longer;
    if (unit_ == Unit::points) return std::min(amount_, longer);
    const std::uint64_t points = longer - (unit_ == Unit::percent_without_lead ? 1 : 0);
    return (amount_ * points + hundred_percent - 1) / hundred_percent;
}

std::string Window::text() const {
    if (unit_ == Unit::none) return "none";
    if (unit_ == Unit::points) return std::to_string(amount_);
    std::string digits = fmt::format("{}.{:0{}}", amount_ / one_percent, amount_ % one_percent, percent_decimals);
    digits.erase(digits.find_last_not_of('0') + 1);
    if (digits.ends_with('.')) digits.pop_back();
    return unit_ == Unit::millionths_of_slope ? "itakura:" + digits : digits + '%';
}

}  // namespace sketchwarp
