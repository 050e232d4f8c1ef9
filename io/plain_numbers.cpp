#include "io/plain_numbers.hpp"

#include <fast_float/fast_float.h>

namespace sketchwarp {

bool append_plain_numbers(std::string_view text, char separator, char decimal_mark, std::vector<double>& numbers) {
    const fast_float::parse_options format(fast_float::chars_format::general, decimal_mark);
    const char* next = text.data();
    const char* const end = next + text.size();
    while (true) {
        while (next != end && *next == ' ') ++next;
        double value = 0;
        const auto [stop, error] = fast_float::from_chars_advanced(next, end, value, format);
        if (error != std::errc()) return false;
        numbers.push_back(value);
        if (stop == end) return true;
        if (*stop != separator) return false;
        next = stop + 1;
    }
}

}  // namespace sketchwarp
