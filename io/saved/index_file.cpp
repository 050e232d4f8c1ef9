#include "io/saved/index_file.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "core/fail.hpp"
#include "io/saved/catalogue.hpp"

namespace sketchwarp::saved {

bool is_saved_index(const std::filesystem::path& path) {
    std::error_code absent;
    if (path == "-" || !std::filesystem::is_regular_file(path, absent)) return false;
    return read_at(open_index_file(path, false).get(), 0, index_magic.size()) == index_magic;
}

OpenFile open_index_file(const std::filesystem::path& path, bool to_change) {
    std::error_code absent;
    if (std::filesystem::exists(path, absent) && !std::filesystem::is_regular_file(path, absent))
        fail("{}: is not a saved index, which is a plain file", path.string());
    std::FILE* const file = std::fopen(path.c_str(), to_change ? "r+be" : "rbe");
    if (file == nullptr) fail("{}: cannot {}: {}", path.string(), to_change ? "write" : "read", std::strerror(errno));
    return {file, std::fclose};
}

std::string read_at(std::FILE* file, std::size_t offset, std::size_t size) {
    std::string bytes(size, '\0');
    bytes.resize(std::max<ssize_t>(pread(fileno(file), bytes.data(), size, offset), 0));
    return bytes;
}

std::shared_ptr<const std::string_view> map_whole(std::FILE* file, std::string_view name) {
    struct stat status {};
    if (fstat(fileno(file), &status) != 0 || status.st_size == 0) return std::make_shared<std::string_view>();
    void* const start = mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, fileno(file), 0);
    if (start == MAP_FAILED) fail("{}: cannot map: {}", name, std::strerror(errno));
    return {new std::string_view(static_cast<const char*>(start), status.st_size),
            [start](const std::string_view* mapped) {
                munmap(start, mapped->size());
                delete mapped;
            }};
}

}  // namespace sketchwarp::saved
