#include "io/json_string.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>

#include "io/json.hpp"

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

std::string json_string(std::string_view text) { return Json(std::string(text)).text(); }

}  // namespace sketchwarp
