#include "sketchwarp/features.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "sketches/features/steps.hpp"

namespace sketchwarp {
namespace {

using features::Track;
using Numbers = std::array<double, 2>;

/// A number that a step takes.
struct Parameter {
    std::string_view name;
    double usual = 0;
    double low = 0;
    double high = 0;
    bool whole = false;
};

enum class Takes { any_series, x_and_y, x_and_y_first };

struct StepKind {
    std::string_view name;
    Takes input;
    void (*run)(Track& track, const Numbers& numbers);
    std::array<Parameter, 2> parameters{};
};

template <void (*step)(Track&)>
void without_number(Track& track, const Numbers&) {
    step(track);
}

template <void (*step)(Track&, double)>
void with_number(Track& track, const Numbers& numbers) {
    step(track, numbers[0]);
}

constexpr Parameter weight(double usual) { return {"weight", usual, 0, 1000}; }

constexpr std::array step_kinds{
    StepKind{"znorm", Takes::any_series, without_number<features::znorm>},
    StepKind{"derivative", Takes::any_series, without_number<features::derivative>},
    StepKind{"quantise", Takes::any_series, with_number<features::quantise>, {{{"factor", 24, 1e-9, 1e9}}}},
    StepKind{"normalise", Takes::x_and_y, with_number<features::normalise>, {{{"evenness", 0.5, 0, 1}}}},
    StepKind{"sort-strokes", Takes::x_and_y, without_number<features::sort_strokes>},
    StepKind{"orient-strokes", Takes::x_and_y, without_number<features::orient_strokes>},
    StepKind{"resample",
             Takes::x_and_y,
             [](Track& track, const Numbers& numbers) { track.resample(static_cast<std::size_t>(numbers[0])); },
             {{{"count", 32, 1, 10'000, true}}}},
    StepKind{"direction", Takes::x_and_y_first, with_number<features::add_direction>, {weight(1)}},
    StepKind{"orientation", Takes::x_and_y_first, with_number<features::add_orientation>, {weight(1.25)}},
    StepKind{"pen", Takes::x_and_y_first, with_number<features::add_pen>, {weight(1)}},
    StepKind{"scan",
             Takes::x_and_y_first,
             [](Track& track, const Numbers& numbers) {
                 features::add_scan(track, numbers[0], static_cast<std::size_t>(numbers[1]));
             },
             {weight(5), {"count of columns", 5, 1, 32, true}}},
};

struct Preset {
    std::string_view name;
    std::string_view steps;
};

constexpr std::array presets{
    Preset{"raw", ""},
    // Chosen by leave-one-out on references alone. More points or columns gain little, and slow the search.
    Preset{"sketch", "normalise:0.5+resample:12+orientation:1.25+scan:5:5+quantise:12"},
};

constexpr std::size_t max_steps = 32;

/// Removes and returns what comes before the first of these separators.
std::string_view take_field(std::string_view& text, std::string_view separators) {
    const std::string_view field = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    return trim(field);
}

/// Steps come first, then presets.
std::size_t find_step_or_preset(std::string_view name) {
    std::vector<std::string_view> names;
    names.reserve(step_kinds.size() + presets.size());
    for (const StepKind& kind : step_kinds) names.push_back(kind.name);
    for (const Preset& preset : presets) names.push_back(preset.name);
    return find_name("feature", name, names);
}

Numbers read_numbers(const StepKind& kind, std::string_view text) {
    Numbers numbers{kind.parameters[0].usual, kind.parameters[1].usual};
    for (std::size_t i = 0; !text.empty(); ++i) {
        if (i == numbers.size() || kind.parameters[i].name.empty()) {
            fail<UsageError>("{} has no use for ':{}'", kind.name, text);
        }
        const Parameter& parameter = kind.parameters[i];
        const std::string_view field = take_field(text, ":");
        const double number = numbers[i] = parse_double(field).value_or(NAN);
        const bool in_range = number >= parameter.low && number <= parameter.high;
        if (!in_range || (parameter.whole && number != std::floor(number))) {
            fail<UsageError>("the {} of {} is '{}', but must be a {}number from {} to {}", parameter.name, kind.name,
                             field, parameter.whole ? "whole " : "", parameter.low, parameter.high);
        }
    }
    return numbers;
}

}  // namespace

Features Features::parse(std::string_view text) {
    if (trim(text).empty()) fail<UsageError>("no features are named; the plain points are 'raw'");
    Features parsed;
    parsed.add(text);
    parsed.text_ = trim(text);
    return parsed;
}

void Features::add(std::string_view text) {
    while (!text.empty()) {
        std::string_view step = take_field(text, "+,");
        const std::size_t kind = find_step_or_preset(take_field(step, ":"));
        if (kind >= step_kinds.size()) {
            const Preset& preset = presets[kind - step_kinds.size()];
            if (!step.empty()) fail<UsageError>("{} has no use for ':{}'", preset.name, step);
            add(preset.steps);
            continue;
        }
        if (step_kinds[kind].name == "scan" && !normalises()) fail<UsageError>("scan needs normalise before it");
        if (steps_.size() == max_steps) fail<UsageError>("features have at most {} steps", max_steps);
        steps_.push_back({kind, read_numbers(step_kinds[kind], step)});
    }
}

bool Features::normalises() const {
    return std::ranges::any_of(steps_, [](const Step& step) {
        return step_kinds[step.kind].name == "normalise" || step_kinds[step.kind].name == "znorm";
    });
}

/// Tries the steps on a single point, which shows how many channels each is given.
Dataset Features::empty_result(const Dataset& data) const {
    Dataset origin(data.dimensions());
    origin.add(std::vector<double>(data.dimensions()));
    Track track;
    track.assign(origin, 0);
    Dataset::Kind result_kind = data.kind();
    for (const Step& step : steps_) {
        const StepKind& kind = step_kinds[step.kind];
        if (kind.input != Takes::any_series) {
            if (data.dimensions() != 2) {
                fail("the features '{}' need sketches, of x and y, but these series have {} dimension{}", text_,
                     data.dimensions(), data.dimensions() == 1 ? "" : "s");
            }
            if (kind.input == Takes::x_and_y && track.channels() != 2) {
                fail<UsageError>("{} must come before the steps that add channels", kind.name);
            }
            result_kind = Dataset::Kind::sketches;
        }
        kind.run(track, step.numbers);
    }
    Dataset result(track.channels(), result_kind);
    result.reserve(data.size(), track.length() > 1 ? data.size() * track.length() : data.points());
    return result;
}

Dataset Features::apply(const Dataset& data) const {
    if (is_raw()) return data;
    Dataset result = empty_result(data);
    Track track;
    for (std::size_t i = 0; i < data.size(); ++i) {
        track.assign(data, i);
        for (const Step& step : steps_) step_kinds[step.kind].run(track, step.numbers);
        track.append_to(result, data.label(i));
    }
    return result;
}

}  // namespace sketchwarp
