#include "io/input_file.hpp"

#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>

#include "core/fail.hpp"

namespace sketchwarp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view gzip_magic = "\x1f\x8b";
constexpr std::size_t chunk_bytes = 1 << 16;

// Real data unpack to about 5 times their size, and a bomb to about 1000 times.
constexpr std::size_t max_gzip_ratio = 200;
constexpr std::size_t gzip_allowance = 8 << 20;

int leave_open(std::FILE* /*file*/) { return 0; }

}  // namespace

struct InputFile::Gzip {
    Gzip() {
        constexpr int gzip_wrapper = 16;
        if (inflateInit2(&stream, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
        std::ranges::copy(gzip_magic, packed.begin());
        offer(gzip_magic.size());
    }
    ~Gzip() { inflateEnd(&stream); }

    void offer(std::size_t size) {
        stream.next_in = reinterpret_cast<Bytef*>(packed.data());
        stream.avail_in = size;
        bytes_in += size;
    }

    bool is_bomb() const { return bytes_out > gzip_allowance + max_gzip_ratio * (bytes_in - stream.avail_in); }

    z_stream stream{};
    std::array<char, chunk_bytes> packed{};
    std::size_t bytes_in = 0;
    std::size_t bytes_out = 0;
    bool between_members = false;
};

InputFile::InputFile(const fs::path& path) : name_("standard input"), file_(stdin, leave_open) {
    note_input(path);
    if (path != "-") {
        name_ = path.string();
        file_ = {std::fopen(path.c_str(), "rb"), std::fclose};
        if (!file_) fail("{}: cannot read: {}", name_, std::strerror(errno));
    }
    detect_gzip();
}

InputFile::InputFile(std::string name, std::string_view bytes)
    : name_(std::move(name)), file_(nullptr, leave_open), memory_(bytes) {
    detect_gzip();
}

InputFile::~InputFile() = default;

void InputFile::detect_gzip() {
    if (peek(gzip_magic.size()) != gzip_magic) return;
    gzip_ = std::make_unique<Gzip>();
    peeked_.clear();
}

std::string_view InputFile::peek(std::size_t size) {
    if (const std::size_t known = peeked_.size(); known < size) {
        peeked_.resize(size);
        peeked_.resize(known + read_unpacked(peeked_.data() + known, size - known));
    }
    return std::string_view(peeked_).substr(0, size);
}

std::size_t InputFile::read(char* target, std::size_t size) {
    const std::size_t known = peeked_.copy(target, size);
    peeked_.erase(0, known);
    return known + read_unpacked(target + known, size - known);
}

void InputFile::read(std::string& bytes, std::size_t size) {
    std::size_t filled = 0;
    do {
        bytes.resize(std::min(size, filled + chunk_bytes));
        filled += read(bytes.data() + filled, bytes.size() - filled);
    } while (filled == bytes.size() && filled < size);
    bytes.resize(filled);
}

double InputFile::share_read() const {
    struct stat status {};
    if (!file_ || fstat(fileno(file_.get()), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return NAN;
    return static_cast<double>(std::ftell(file_.get())) / static_cast<double>(status.st_size);
}

std::size_t InputFile::read_stored(char* target, std::size_t size) {
    if (!file_) {
        const std::size_t count = memory_.copy(target, size);
        memory_.remove_prefix(count);
        return count;
    }
    const std::size_t count = std::fread(target, 1, size, file_.get());
    if (count < size && std::ferror(file_.get()) != 0) fail("{}: cannot read: {}", name_, std::strerror(errno));
    return count;
}

std::size_t InputFile::read_unpacked(char* target, std::size_t size) {
    if (!gzip_) return read_stored(target, size);
    z_stream& stream = gzip_->stream;
    std::size_t filled = 0;
    while (filled < size) {
        if (stream.avail_in == 0) gzip_->offer(read_stored(gzip_->packed.data(), chunk_bytes));
        if (stream.avail_in == 0 && gzip_->between_members) break;
        const std::size_t room = std::min(size - filled, chunk_bytes);
        stream.next_out = reinterpret_cast<Bytef*>(target + filled);
        stream.avail_out = room;
        const int status = inflate(&stream, Z_NO_FLUSH);
        if (status == Z_BUF_ERROR) fail("{}: the gzip data are truncated", name_);
        if (status != Z_OK && status != Z_STREAM_END) fail("{}: the gzip data are damaged", name_);
        gzip_->between_members = status == Z_STREAM_END;
        if (gzip_->between_members) inflateReset(&stream);
        filled += room - stream.avail_out;
        gzip_->bytes_out += room - stream.avail_out;
        if (gzip_->is_bomb()) {
            fail("{}: unpacks to over {} times its size, like a gzip bomb; if you trust it, unpack it first", name_,
                 max_gzip_ratio);
        }
    }
    return filled;
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
    InputFile file(path);
    std::string bytes;
    file.read(bytes, max_bytes);
    if (!file.peek(1).empty()) fail("{}: is larger than the limit of {} bytes", file.name(), max_bytes);
    return bytes;
}

std::vector<fs::path> list_folder(const fs::path& folder, NameFilter is_read) {
    note_input_folder(folder, is_read);
    std::error_code error;
    std::vector<fs::path> paths;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (!entry.path().filename().string().starts_with('.')) paths.push_back(entry.path());
    }
    if (error) fail("{}: cannot read: {}", folder.string(), error.message());
    std::ranges::sort(paths);
    return paths;
}

}  // namespace sketchwarp
