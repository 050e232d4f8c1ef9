// What DTW compares: the points as they are, or features made from them.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "sketchwarp/dataset.hpp"

namespace sketchwarp {

/// Steps that turn each series into another, on its own. Apply the same to references and queries.
/// docs/recognition.md describes the steps.
class Features {
public:
    /// `raw`, which changes nothing.
    Features() = default;

    /// Reads presets (raw, sketch) and steps, joined by '+' or ',', each step with optional numbers after colons:
    /// "znorm+derivative", "normalise+resample:40+direction:0.5". Throws UsageError.
    static Features parse(std::string_view text);

    /// The text that was parsed, which `parse` reads back.
    const std::string& text() const { return text_; }

    bool is_raw() const { return steps_.empty(); }

    /// Whether a sketch's place and size make no difference to its features.
    bool normalises() const;

    /// Keeps the order and the labels. The result's kind, and so its default cost, is that of sketches if the data are
    /// sketches or a step treats them so. Throws Error if a step needs x and y and the data have other dimensions.
    Dataset apply(const Dataset& data) const;

private:
    struct Step {
        std::size_t kind = 0;
        std::array<double, 2> numbers{};
    };

    void add(std::string_view text);
    Dataset empty_result(const Dataset& data) const;

    std::string text_ = "raw";
    std::vector<Step> steps_;
};

}  // namespace sketchwarp
