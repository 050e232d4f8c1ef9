// What the name of a column says about it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sketchwarp {

enum class ColumnRole {
    value,
    clock,
    id,
    label,
    /// In a melted table, it says which channel each row is of.
    channel,
    stroke,
    /// It may only count the rows, which its values will tell.
    counter,
    unused,
};

/// In lower case, and without what stands in brackets: "sensorTime_2 (ms)" has the words sensor, time and 2.
std::vector<std::string> words_of(std::string_view name);

/// The words, run together, without those at the end that only say how a thing is written: "frame" for "Frame No.".
std::string subject_of(std::string_view name);

/// Whether the word is among those of a list such as " year month day ".
bool is_among(std::string_view word, std::string_view list);

/// A name such as "t12", "400.5" or "2024-01-31", which places a column among its like.
struct NumberedName {
    std::string stem;
    double number = 0;
};

std::optional<NumberedName> as_numbered(std::string_view name);

/// Going by the names alone. Where half of them are numbered alike, as time_1 and time_2 are, those hold values.
std::vector<ColumnRole> roles_of(std::span<const std::string> names);

/// Whether the name of an id speaks of who or what was recorded, so that several series may share it.
bool names_a_source(std::string_view name);

/// Whether the name of a clock can mean nothing else, as "reaction time" and "T" can.
bool names_only_a_clock(std::string_view name);

}  // namespace sketchwarp
