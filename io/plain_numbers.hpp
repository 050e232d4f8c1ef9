#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace sketchwarp {

/// Reads the number that the text starts with, and returns where it stops; null if there is none.
const char* read_plain_number(const char* next, const char* end, char decimal_mark, double& number);

/// Appends the numbers of a list such as "1.5, -2,NaN". Spaces may come before each.
/// Returns false, perhaps after appending some, if the text holds anything else, an empty item included.
bool append_plain_numbers(std::string_view text, char separator, char decimal_mark, std::vector<double>& numbers);

struct PlainRows {
    std::size_t rows = 0;
    std::size_t bytes = 0;
};

/// Appends a number to each column for each line of the text, up to `most_rows`. It stops before a line that holds
/// anything but as many numbers, or that does not end.
PlainRows append_plain_rows(std::string_view text, char separator, char decimal_mark,
                            std::span<std::vector<double>* const> columns, std::size_t most_rows);

}  // namespace sketchwarp
