// Small files, each with what it should be read as.
#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "sketchwarp/read.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sketchwarp::testing {

/// Each series as "label:values", with a bar before each further stroke and a slash within a point.
inline std::string spelled(const Dataset& dataset) {
    std::string text;
    for (std::size_t i = 0; i < dataset.size(); ++i) {
        text += fmt::format("{}{}:", i == 0 ? "" : "; ", dataset.label(i));
        const auto strokes = dataset.stroke_starts(i);
        for (std::size_t point = 0; point < dataset.length(i); ++point) {
            if (point > 0) text += !strokes.empty() && strokes[point] == 1 ? '|' : ' ';
            for (std::size_t d = 0; d < dataset.dimensions(); ++d) {
                text += fmt::format("{}{}", d == 0 ? "" : "/", dataset[i].point(point)[d]);
            }
        }
    }
    return text;
}

/// From options as users type them, such as {{"channels", "a,b"}}.
inline ReadOptions with(std::initializer_list<std::pair<std::string_view, std::string_view>> values) {
    ReadOptions options;
    for (const auto& [name, value] : values)
        std::ranges::find(read_options(), name, &ReadOption::name)->set(options, value);
    return options;
}

struct Example {
    std::string_view name;
    std::string content;
    /// The data set as it is spelled, or a part of the error.
    std::string expected;
    ReadOptions options{};
};

inline void check_reads(std::initializer_list<Example> examples) {
    const ScratchFolder folder;
    for (const Example& example : examples) {
        INFO(example.content);
        CHECK(spelled(read_dataset(folder.write(example.name, example.content), example.options)) == example.expected);
    }
}

inline void check_refusals(std::initializer_list<Example> examples) {
    const ScratchFolder folder;
    for (const Example& example : examples) {
        INFO(example.content);
        CHECK_THROWS_WITH(read_dataset(folder.write(example.name, example.content), example.options),
                          ContainsSubstring(example.expected));
    }
}

inline const ReadOptions first{.label_column = LabelColumn::first};
inline const ReadOptions last{.label_column = LabelColumn::last};
inline const ReadOptions none{.label_column = LabelColumn::none};
inline const ReadOptions interpolate{.missing = Missing::interpolate};

}  // namespace sketchwarp::testing
