// Channels are paired by name, within a folder and between two inputs.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sketchwarp/read.hpp"

namespace sketchwarp {

// Two of the keys of `Input::other_columns`.
inline constexpr std::string_view point_columns = "a row is a series, of the points";
inline constexpr std::string_view constant_column = "left out, as constant within each series";

/// The names in quotes, with commas between them.
std::string listed(std::span<const std::string> names);

/// Makes the input's channels and another's the same, in the input's order, and returns the positions of the other's
/// that stay. A constant channel that either lacks is dropped. Where they have no name in common, they are paired by
/// position. Throws Error if they have only some in common.
std::vector<std::size_t> pair_channels(Input& input, std::span<const Channel> others, std::string_view others_name,
                                       const Notes& notes);

/// Keeps these channels of the input, in this order. The others are named as constant.
void keep_channels(Input& input, std::span<const std::size_t> kept);

/// Drops the channels that are constant within each series, unless all are.
void drop_constant_channels(Input& input);

/// Pairs the channels of two inputs, and drops those that are constant in both.
void pair_channels(Input& references, Input& queries, const Notes& notes);

}  // namespace sketchwarp
