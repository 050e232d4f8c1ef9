// Sketches are mostly integers of one to three digits. Their lengths cannot be predicted, so a loop over their digits
// spends its time on mispredicted branches; here no branch depends on a length.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace sketchwarp {

/// Eight bytes of text, seen as digits and other bytes.
class DigitWord {
public:
    /// Reads eight bytes, wherever the text ends.
    explicit DigitWord(const char* text) : text_(text) {
        static_assert(std::endian::native == std::endian::little);
        constexpr std::uint64_t each_byte = 0x0101010101010101;
        std::memcpy(&digits_, text, sizeof digits_);
        digits_ ^= each_byte * '0';
        others_ = (digits_ | (digits_ + each_byte * (0x80 - 10))) & (each_byte * 0x80);
    }

    /// Whether the first `size` bytes are a short integer.
    bool is_integer(std::size_t size) const { return size == place_of(others_) && is_short(size); }

    /// The value of the short integer of `size` digits at this place.
    double integer(unsigned size, unsigned place = 0) const {
        const auto aligned = static_cast<std::uint32_t>(digits_ >> (8 * place) << (32 - 8 * size));
        return (aligned >> 8 & 0xff) * 100 + (aligned >> 16 & 0xff) * 10 + (aligned >> 24);
    }

    /// Reads two short integers, each followed by the separator. Returns the bytes that they take, or else 0.
    unsigned read_pair(char separator, double* pair) const {
        const unsigned first_size = place_of(others_);
        const unsigned second_end = place_of(others_ & (others_ - 1));
        const unsigned second_size = second_end - first_size - 1;
        if (!is_short(first_size) || text_[first_size] != separator) return 0;
        if (!is_short(second_size) || text_[second_end] != separator) return 0;
        pair[0] = integer(first_size);
        pair[1] = integer(second_size, first_size + 1);
        return second_end + 1;
    }

private:
    static unsigned place_of(std::uint64_t marks) { return std::countr_zero(marks) / 8U; }
    static bool is_short(std::size_t size) { return size - 1 < 3; }

    const char* text_;
    std::uint64_t digits_ = 0;
    /// The top bit of each byte that is not a digit.
    std::uint64_t others_ = 0;
};

}  // namespace sketchwarp
