// Channels are paired by name, within a folder and between two inputs.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/series/collector.hpp"

namespace sketchwarp {

// Two of the keys of `Input::other_columns`.
inline constexpr std::string_view point_columns = "a row is a series, of the points";
inline constexpr std::string_view constant_column = "left out, as constant within each series";

/// A column's name for a message. It is cut only if it is very long, so that the user can copy it into an option.
std::string quoted_name(std::string_view name);

/// The names in quotes, with commas between them.
std::string listed(std::span<const std::string> names);

/// Makes the input's channels and another's the same, in the input's order, and returns the positions of the other's
/// that stay. A constant channel that either lacks is dropped. Throws Error if their names differ otherwise, unless
/// each has only one.
Positions pair_channels(Input& input, std::span<const Channel> others, std::string_view others_name,
                        const Notes& notes);

/// Keeps these channels of the input, in this order. The others are named as constant.
void keep_channels(Input& input, std::span<const std::size_t> kept);

/// For a format without names: keeps the dimensions with these numbers, from 1, or all if none is given. Throws Error
/// if one is no such number. A choice that is shared with another input passes over one that has just so many
/// channels and lacks one of those chosen. For centres, either of those two is enough.
void choose_numbered_channels(Input& input, std::span<const std::string> numbers, bool is_shared = false);

/// Drops the channels that are constant within each series, unless all are.
void drop_constant_channels(Input& input);

/// Pairs the channels of two inputs, and drops those that are constant in both.
void pair_channels(Input& references, Input& queries, const Notes& notes);

}  // namespace sketchwarp
