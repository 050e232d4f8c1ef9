#include "io/json_string.hpp"

#include <fmt/core.h>
#include <simdjson.h>

namespace sketchwarp {

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text); }

std::string json_string(std::string_view text) {
    std::string quoted(1, '"');
    for (const char letter : text) {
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
