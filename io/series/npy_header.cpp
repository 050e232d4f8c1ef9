#include "io/series/npy_header.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/text.hpp"
#include "io/series/readers.hpp"
#include "io/series/runs.hpp"

namespace sketchwarp {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t max_header_bytes = 1 << 16;

template <class Element>
void convert(const char* bytes, std::size_t stride, std::span<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        Element element{};
        std::memcpy(&element, bytes + i * stride, sizeof element);
        values[i] = static_cast<double>(element);
    }
}

/// IEEE 754 binary16.
struct Half {
    explicit operator double() const {
        const int exponent = bits >> 10 & 31;
        const int fraction = bits & 1023;
        double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
        if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
        return bits >> 15 == 0 ? size : -size;
    }

    std::uint16_t bits;
};

constexpr std::array<ElementType, 12> element_types{{{"f8", convert<double>},
                                                     {"f4", convert<float>},
                                                     {"f2", convert<Half>},
                                                     {"i8", convert<std::int64_t>},
                                                     {"i4", convert<std::int32_t>},
                                                     {"i2", convert<std::int16_t>},
                                                     {"i1", convert<std::int8_t>},
                                                     {"u8", convert<std::uint64_t>},
                                                     {"u4", convert<std::uint32_t>},
                                                     {"u2", convert<std::uint16_t>},
                                                     {"u1", convert<std::uint8_t>},
                                                     {"b1", convert<std::uint8_t>}}};

/// What follows a key's colon, up to the end of the header.
std::string_view value_of(std::string_view header, std::string_view key) {
    take_until(header, key);
    take_until(header, ":");
    return trim(header);
}

void parse_npy_type(std::string_view text, const std::string& file, NpyHeader& header) {
    if (text.size() < 2 || text.find_first_of("'\"") != 0) fail("{}: is not an array of plain numbers", file);
    const std::string_view descr = text.substr(1, text.find(text[0], 1) - 1);
    const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
    if (code.starts_with('O')) {
        fail("{}: is a pickled array of objects, which could run code; save an array of numbers, padded with NaN",
             file);
    }
    const auto* const type = std::ranges::find(element_types, code, &ElementType::code);
    if (type == element_types.end()) fail("{}: has the type {}, not real numbers", file, excerpt(descr));
    header.type = *type;
    header.big_endian = descr.starts_with('>');
}

void parse_npy_shape(std::string_view text, const std::string& file, NpyHeader& header) {
    if (!take_until(text, "(").empty()) fail("{}: has no shape in its header", file);
    const std::string_view written = take_until(text, ")");
    header.shape_text = excerpt(written);
    for (std::string_view rest = written; !trim(rest).empty();) {
        std::string_view digits = trim(take_until(rest, ","));
        if (digits.ends_with('L')) digits.remove_suffix(1);  // As Python 2 wrote them.
        const auto extent = parse_count(digits);
        if (!extent) fail("{}: has the bad shape {}", file, header.shape_text);
        header.shape.push_back(*extent);
    }
    const std::size_t axes = header.shape.size();
    if (axes == 0 || axes > 3)
        fail("{}: has {} axes; expected (length), (N, length) or (N, dimensions, length)", file, axes);
    if (std::ranges::count(header.shape, 0) > 0) fail("{}: the array is empty", file);
    // NumPy has no comma after the last of several extents.
    header.is_ours = axes == 3 && trim(written).ends_with(',');
}

}  // namespace

std::string_view take_npy_bytes(InputFile& file, std::size_t size, std::string& bytes) {
    file.read(bytes, size);
    if (bytes.size() < size) fail("{}: {}", file.name(), npy_is_truncated);
    return bytes;
}

NpyHeader read_npy_header(InputFile& file) {
    std::string bytes;
    const char version = take_npy_bytes(file, npy_magic.size() + 2, bytes)[npy_magic.size()];
    if (version < 1 || version > 3) fail("{}: has an unknown version of the .npy format", file.name());
    const std::size_t size_bytes = version == 1 ? 2 : 4;
    std::uint32_t size = 0;
    std::memcpy(&size, take_npy_bytes(file, size_bytes, bytes).data(), size_bytes);
    if (size > max_header_bytes)
        fail("{}: has a header longer than the limit of {} bytes", file.name(), max_header_bytes);
    const std::string_view text = take_npy_bytes(file, size, bytes);

    NpyHeader header;
    header.size = npy_magic.size() + 2 + size_bytes + size;
    parse_npy_type(value_of(text, "descr"), file.name(), header);
    header.column_major = value_of(text, "fortran_order").starts_with("True");
    parse_npy_shape(value_of(text, "shape"), file.name(), header);
    return header;
}

}  // namespace sketchwarp
