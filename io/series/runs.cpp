#include "io/series/runs.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "io/plain_numbers.hpp"
#include "io/series/tables/table.hpp"

namespace sketchwarp {

void interleave(std::span<const double> runs, std::size_t dimensions, Record& record) {
    const std::size_t length = runs.size() / dimensions;
    record.dimensions = dimensions;
    record.values.resize(runs.size());
    for (std::size_t d = 0; d < dimensions; ++d) {
        for (std::size_t i = 0; i < length; ++i) record.values[i * dimensions + d] = runs[d * length + i];
    }
}

void RunGatherer::add_value(std::string_view text) {
    text = trim(text);
    const auto value = parse_double(text);
    if (!value && !is_missing_value(text)) lines_.fail("{} is not a number", excerpt(text));
    runs_.push_back(value.value_or(NAN));
}

void RunGatherer::add_list(std::string_view text) {
    const std::size_t before = runs_.size();
    if (!append_plain_numbers(text, ',', '.', runs_)) {
        runs_.resize(before);
        while (!text.empty()) add_value(take_until(text, ","));
    }
    end_dimension();
}

void RunGatherer::end_dimension() {
    const std::size_t length = runs_.size() - dimensions_ * length_;
    if (dimensions_ > 0 && length != length_) {
        lines_.fail("dimension {} has {} values, but dimension 0 has {}", dimensions_, length, length_);
    }
    length_ = length;
    ++dimensions_;
}

std::size_t RunGatherer::move_into(Record& record) {
    if (runs_.empty()) lines_.fail("the series has no values");
    interleave(runs_, dimensions_, record);
    record.line = lines_.number();
    runs_.clear();
    dimensions_ = 0;
    return length_;
}

std::string_view take_until(std::string_view& text, std::string_view separator) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), taken.size() + separator.size()));
    return taken;
}

std::string_view take_word(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t"));
    text = trim(text.substr(word.size()));
    return word;
}

}  // namespace sketchwarp
