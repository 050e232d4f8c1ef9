// Numbers and names as users type them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sketchwarp {

/// The value, if the whole text is one decimal number, an infinity or a NaN. A leading plus is allowed.
std::optional<double> parse_double(std::string_view text);

/// The value, if the whole text is digits and fits.
std::optional<std::uint64_t> parse_count(std::string_view text);

/// With ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// In Unicode's composed form (NFC), and so with letter case folded too. What is not UTF-8 is returned as it is.
std::string composed(std::string_view text);
std::string case_folded(std::string_view text);

/// Without white space at either end.
std::string_view trim(std::string_view text);

/// The last line that is not blank, trimmed.
std::string_view last_line(std::string_view text);

/// The runs of characters between the separators, without empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators);

/// Without the mark that some programs put at the start of UTF-8 text.
std::string_view without_byte_order_mark(std::string_view text);

/// "unknown <what> '<name>'", with the nearest valid name and the list of them all.
std::string unknown_name_message(std::string_view what, std::string_view name, std::span<const std::string_view> valid);

/// The position of `name` in `valid`, in any letter case. Throws UsageError with the message above.
std::size_t find_name(std::string_view what, std::string_view name, std::span<const std::string_view> valid);

}  // namespace sketchwarp
