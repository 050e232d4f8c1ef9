#include "io/plain_numbers.hpp"

#include <fast_float/fast_float.h>

#include <array>
#include <bit>
#include <cstdint>

#include "io/digit_word.hpp"

namespace sketchwarp {
namespace {

/// Reads short integers two at a time, each with its separator, while it can. Returns where it stopped.
const char* append_short_integers(const char* next, const char* end, char separator, std::vector<double>& numbers) {
    for (std::array<double, 2> pair{}; end - next > 8;) {
        const unsigned size = DigitWord(next).read_pair(separator, pair.data());
        if (size == 0) break;
        for (const double value : pair) numbers.push_back(value);
        next += size;
    }
    return next;
}

const char* read_number(const char* next, const char* end, char decimal_mark, double& number) {
    if (next == end) return nullptr;
    // Signs cannot be predicted, so they are kept from fast_float, which would branch on them.
    const std::uint64_t minus = *next == '-' ? 1 : 0;
    double size = 0;
    const fast_float::parse_options format(fast_float::chars_format::general, decimal_mark);
    const auto [stop, error] = fast_float::from_chars_advanced(next + minus, end, size, format);
    if (error != std::errc() || next[minus] == '-') return nullptr;
    number = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | minus << 63);
    return stop;
}

}  // namespace

[[gnu::flatten]] const char* read_plain_number(const char* next, const char* end, char decimal_mark, double& number) {
    return read_number(next, end, decimal_mark, number);
}

[[gnu::flatten]] bool append_plain_numbers(std::string_view text, char separator, char decimal_mark,
                                           std::vector<double>& numbers) {
    const char* const end = text.data() + text.size();
    const char* next = append_short_integers(text.data(), end, separator, numbers);
    while (true) {
        while (next != end && *next == ' ') ++next;
        double number = 0;
        const char* const stop = read_number(next, end, decimal_mark, number);
        if (stop == nullptr) return false;
        numbers.push_back(number);
        if (stop == end) return true;
        if (*stop != separator) return false;
        next = stop + 1;
    }
}

[[gnu::flatten]] PlainRows append_plain_rows(std::string_view text, char separator, char decimal_mark,
                                             std::span<std::vector<double>* const> columns, std::size_t most_rows) {
    const std::size_t before = columns[0]->size();
    // Every number then stops before the end, at a line end if not sooner.
    const char* const end = text.data() + (text.rfind('\n') + 1);
    const auto read_row = [&](const char* next) -> const char* {
        for (std::vector<double>* const& column : columns) {
            double number = 0;
            next = read_number(next, end, decimal_mark, number);
            if (next == nullptr) return nullptr;
            const bool is_last = &column == &columns.back();
            if (is_last && *next == '\r') ++next;
            if (*next++ != (is_last ? '\n' : separator)) return nullptr;
            column->push_back(number);
        }
        return next;
    };
    PlainRows read;
    for (const char* next = text.data(); read.rows < most_rows && (next = read_row(next)) != nullptr; ++read.rows)
        read.bytes = next - text.data();
    for (std::vector<double>* column : columns) column->resize(before + read.rows);
    return read;
}

}  // namespace sketchwarp
