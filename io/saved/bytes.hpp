// What a saved index is made of: little-endian numbers at any alignment, texts, and checksums.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "core/fail.hpp"

namespace sketchwarp::saved {

[[noreturn]] inline void fail_as_damaged(std::string_view file, std::string_view part) {
    fail("{}: the index is damaged, in {}", file, part);
}

/// Element `position` of an array of T, which the caller has found to be long enough.
template <class T>
T load(std::string_view array, std::size_t position) {
    std::array<char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), array.data() + position * sizeof(T), sizeof(T));
    if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

template <class T>
std::array<char, sizeof(T)> bytes_of(T value) {
    auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(bytes);
    return bytes;
}

template <class T = std::uint64_t>
void put(std::string& array, std::type_identity_t<T> value) {
    array.append(bytes_of(value).data(), sizeof(T));
}

/// Takes 64-bit numbers and runs of bytes from the front of a part of a file, and never goes past its end.
class Cursor {
public:
    /// The names are for the error.
    Cursor(std::string_view bytes, std::string_view file, std::string_view part)
        : rest_(bytes), file_(file), part_(part) {}

    void require(bool holds) const {
        if (!holds) fail_as_damaged(file_, part_);
    }

    std::string_view take(std::size_t size) {
        require(size <= rest_.size());
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    std::uint64_t number() { return load<std::uint64_t>(take(sizeof(std::uint64_t)), 0); }

private:
    std::string_view rest_;
    std::string_view file_;
    std::string_view part_;
};

}  // namespace sketchwarp::saved
