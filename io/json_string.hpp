#pragma once

#include <string>
#include <string_view>

namespace sketchwarp {

/// JSON can hold no other text.
bool is_utf8(std::string_view text);

/// The text with each byte that is no part of a character spelled out, as in caf\xE9, so that texts stay distinct.
/// U+FFFE and U+FFFF, which XML forbids, count as such bytes.
std::string well_formed(std::string_view text);

/// The text in quotes, with the escapes that JSON needs. Text that is not UTF-8 is made well formed first.
std::string json_string(std::string_view text);

}  // namespace sketchwarp
