// NumPy's .npy: a magic word, a version, a header that is a Python dictionary, and the raw array.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

namespace sketchwarp {

/// Fills `values` from as many elements, `stride` bytes apart.
using Converter = void (*)(const char* bytes, std::size_t stride, std::span<double> values);

struct ElementType {
    /// A kind and a size in bytes.
    std::string_view code;
    Converter convert;

    std::size_t size() const { return code[1] - '0'; }
};

struct NpyHeader {
    ElementType type{};
    bool big_endian = false;
    bool column_major = false;
    /// One to three extents, of which none is 0.
    std::vector<std::size_t> shape;
    /// For messages.
    std::string shape_text;
    /// Whether the shape is spelled as only `convert` spells it.
    bool is_ours = false;
    /// The bytes before the array.
    std::size_t size = 0;
};

/// Throws Error unless the file goes on with an array of real numbers.
NpyHeader read_npy_header(InputFile& file);

inline constexpr std::string_view npy_is_truncated =
    "the file is truncated: it ends before the array that it describes";

/// Reads so many bytes into `bytes`, and returns them. Throws Error if the file has fewer.
std::string_view take_npy_bytes(InputFile& file, std::size_t size, std::string& bytes);

}  // namespace sketchwarp
