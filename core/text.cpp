#include "core/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "sketchwarp/error.hpp"

namespace sketchwarp {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
            diagonal = std::exchange(row[j], best);
        }
    }
    return row.back();
}

std::string unicode_mapped(std::string_view text, int options) {
    utf8proc_uint8_t* mapped = nullptr;
    const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
                                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
    return size < 0 ? std::string(text) : std::string(mapped, mapped + size);
}

}  // namespace

std::optional<double> parse_double(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return lowered;
}

std::string composed(std::string_view text) { return unicode_mapped(text, 0); }

std::string case_folded(std::string_view text) { return unicode_mapped(text, UTF8PROC_CASEFOLD); }

std::string_view trim(std::string_view text) {
    const auto is_space = [](char letter) {
        return letter <= ' ' && (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n');
    };
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

std::string_view last_line(std::string_view text) {
    text = trim(text);
    return trim(text.substr(text.rfind('\n') + 1));
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts;
    for (std::size_t end = 0, start; (start = text.find_first_not_of(separators, end)) != std::string_view::npos;) {
        end = text.find_first_of(separators, start);
        parts.emplace_back(text.substr(start, end - start));
    }
    return parts;
}

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\xef\xbb\xbf";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string unknown_name_message(std::string_view what, std::string_view name,
                                 std::span<const std::string_view> valid) {
    const auto nearest =
        std::ranges::min_element(valid, {}, [&](std::string_view other) { return edit_distance(name, other); });
    if (nearest == valid.end()) return fmt::format("unknown {} '{}'", what, name);
    return fmt::format("unknown {} '{}'; the nearest is '{}' (valid: {})", what, name, *nearest,
                       fmt::join(valid, ", "));
}

std::size_t find_name(std::string_view what, std::string_view name, std::span<const std::string_view> valid) {
    const auto found = std::ranges::find(valid, lower_case(name), lower_case);
    if (found == valid.end()) throw UsageError(unknown_name_message(what, name, valid));
    return found - valid.begin();
}

}  // namespace sketchwarp
