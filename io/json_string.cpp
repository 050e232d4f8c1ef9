#include "io/json_string.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>

namespace sketchwarp {

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text); }

std::string well_formed(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const auto first = static_cast<unsigned char>(text.front());
        const std::string_view character = text.substr(0, std::max(1, std::countl_one(first)));
        const bool is_valid = first < 0x80 || (is_utf8(character) && character != "\uFFFE" && character != "\uFFFF");
        result += is_valid ? std::string(character) : fmt::format("\\x{:02X}", first);
        text.remove_prefix(is_valid ? character.size() : 1);
    }
    return result;
}

std::string json_string(std::string_view text) {
    std::string quoted(1, '"');
    for (const char letter : is_utf8(text) ? std::string(text) : well_formed(text)) {
        if (static_cast<unsigned char>(letter) < ' ') {
            quoted += fmt::format("\\u{:04x}", static_cast<int>(letter));
            continue;
        }
        if (letter == '"' || letter == '\\') quoted += '\\';
        quoted += letter;
    }
    return quoted + '"';
}

}  // namespace sketchwarp
