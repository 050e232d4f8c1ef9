#include "harness/kind.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "sketchwarp/isa.hpp"

namespace sketchwarp::harness {

#define ENTRY(name)         \
    namespace name##_kind { \
        Kind make();        \
    }
#include "kinds.inc"
#undef ENTRY

std::vector<Kind> built_in_kinds() {
    return {
#define ENTRY(name) name##_kind::make(),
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

Key isa_key() {
    Key isa{"isa", "Instruction set", std::string(name_of(choose_isa({}))),
            [](const std::string& name) { return std::string(name_of(choose_isa(parse_isa(name)))); }};
    for (const Isa supported : supported_isas()) isa.choices.emplace_back(name_of(supported));
    return isa;
}

Key threads_key() {
    Key threads{"threads", "Threads", "1", whole_number(1, max_threads)};
    for (std::size_t count = 1; count < 2 * choose_threads(0); count *= 2)
        threads.choices.push_back(std::to_string(std::min(count, choose_threads(0))));
    return threads;
}

std::size_t Point::count(std::string_view name) const { return parse_count(text(name)).value_or(0); }

void Measurement::theory(std::string_view measure, double growth, bool upper_bound) {
    measures.set(fmt::format("theory_{}", measure), growth);
    std::string bounds = measures.text("bounds");
    if (upper_bound) bounds.append(bounds.empty() ? "" : " ").append(measure);
    measures.set("bounds", bounds);
}

}  // namespace sketchwarp::harness
