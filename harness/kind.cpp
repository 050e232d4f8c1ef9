#include "harness/kind.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace sketchwarp::harness {

#define ENTRY(name) Kind name##_kind();
#include "kinds.inc"
#undef ENTRY

std::vector<Kind> built_in_kinds() {
    return {
#define ENTRY(name) name##_kind(),
#include "kinds.inc"
    };
}

Check whole_number(std::uint64_t least, std::uint64_t most) {
    return [=](const std::string& value) {
        const auto count = parse_count(value);
        if (!count || *count < least || *count > most)
            fail<UsageError>("'{}' is not a whole number from {} to {}", value, least, most);
        return std::to_string(*count);
    };
}

Check number_between(double least, double most) {
    return [=](const std::string& value) {
        const double number = parse_double(value).value_or(NAN);
        if (std::isnan(number) || number < least || number > most)
            fail<UsageError>("'{}' is not a number from {} to {}", value, least, most);
        return Cell(number).text;
    };
}

std::size_t Point::count(std::string_view name) const { return parse_count(text(name)).value_or(0); }

void Trial::theory(std::string_view measure, double growth, bool upper_bound) {
    measures.set(fmt::format("theory_{}", measure), growth);
    std::string bounds = measures.text("bounds");
    if (upper_bound) bounds.append(bounds.empty() ? "" : " ").append(measure);
    measures.set("bounds", bounds);
}

}  // namespace sketchwarp::harness
