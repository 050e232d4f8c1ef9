#include "harness/checksum.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <fstream>

#include "io/input_file.hpp"
#include "io/series/file_names.hpp"

namespace sketchwarp::harness {

Checksum& Checksum::add(std::string_view bytes) {
    sum_ = crc32_z(sum_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    return *this;
}

Checksum& Checksum::add_content(const std::filesystem::path& path) {
    if (!std::filesystem::is_directory(path)) return add_file(path).add_file(labels_file_of(path));
    for (const auto& file : list_folder(path, has_data_name)) add(file.filename().string()).add_file(file);
    return *this;
}

std::string Checksum::text() const { return fmt::format("crc{:08x}", sum_); }

Checksum& Checksum::add_file(const std::filesystem::path& path) {
    if (!std::filesystem::is_regular_file(path)) return *this;
    note_input(path);
    std::ifstream file(path, std::ios::binary);
    std::string block(std::size_t{1} << 16, '\0');
    while (file.read(block.data(), std::ssize(block)).gcount() > 0)
        add({block.data(), static_cast<std::size_t>(file.gcount())});
    return *this;
}

}  // namespace sketchwarp::harness
