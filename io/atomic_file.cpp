#include "io/atomic_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/fail.hpp"

namespace sketchwarp {

namespace fs = std::filesystem;

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
    std::error_code ignored;  // Opening the file reports the cause.
    const fs::file_status status = fs::status(path_, ignored);
    // These name a stream that is already open, perhaps on a file that holds earlier output.
    const bool is_stream = path_ == "/dev/stdout" || path_ == "/dev/stderr" || path_.parent_path() == "/dev/fd";
    if (!is_stream && (!fs::exists(status) || fs::is_regular_file(status))) {
        if (fs::exists(status)) path_ = fs::canonical(path_);  // A link stays a link.
        fs::create_directories(path_.parent_path(), ignored);
        draft_ = path_.parent_path() / fmt::format(".{}.{}.part", path_.filename().string(), getpid());
    }
    file_ = draft_.empty() ? std::fopen(path_.c_str(), "ab") : std::fopen(draft_.c_str(), "wb");
    if (file_ == nullptr) fail_with_errno();
}

AtomicFile::~AtomicFile() {
    if (file_ != nullptr) std::fclose(file_);
    if (!draft_.empty()) std::remove(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1) fail_with_errno();
}

void AtomicFile::commit() {
    if (std::fclose(std::exchange(file_, nullptr)) != 0) fail_with_errno();
    if (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) fail_with_errno();
    draft_.clear();
}

void AtomicFile::fail_with_errno() const { fail("{}: cannot write: {}", path_.string(), std::strerror(errno)); }

void write_file(const fs::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace sketchwarp
