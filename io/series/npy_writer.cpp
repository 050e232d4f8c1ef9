#include "io/series/npy_writer.hpp"

#include <bit>
#include <stdexcept>
#include <string>

#include "core/fail.hpp"

namespace sketchwarp {

NpyWriter::NpyWriter(const std::filesystem::path& path, const std::vector<std::size_t>& shape) : file_(path) {
    static_assert(std::endian::native == std::endian::little);
    using namespace std::string_view_literals;
    constexpr std::string_view magic_and_version = "\x93NUMPY\x01\x00"sv;
    constexpr std::size_t alignment = 64;

    std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': (";
    for (const std::size_t extent : shape) {
        header += fmt::format("{}, ", extent);
        remaining_ *= extent;
    }
    header += ")}";
    const std::size_t used = magic_and_version.size() + 2 + header.size() + 1;
    header.append(alignment - used % alignment, ' ') += '\n';
    file_.write(magic_and_version);
    file_.write(std::string{static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)});
    file_.write(header);
}

void NpyWriter::write(std::span<const double> values) {
    remaining_ -= values.size();
    file_.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

void NpyWriter::commit() {
    if (remaining_ != 0) throw std::logic_error("the values written do not fill the shape of the .npy file");
    file_.commit();
}

}  // namespace sketchwarp
