#pragma once

#include <string>
#include <string_view>

namespace sketchwarp {

/// JSON can hold no other text.
bool is_utf8(std::string_view text);

/// The text in quotes, with the escapes that JSON needs.
std::string json_string(std::string_view text);

}  // namespace sketchwarp
