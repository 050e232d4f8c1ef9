#include "io/atomic_file.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "core/fail.hpp"
#include "io/file_roles.hpp"

namespace sketchwarp {
namespace {

namespace fs = std::filesystem;

/// The umask takes its share of these.
constexpr mode_t usual_mode = 0666;
constexpr mode_t private_mode = 0600;

[[noreturn]] void fail_to_write(const fs::path& path, int cause) {
    fail("{}: cannot write: {}", path.string(), std::strerror(cause));
}

/// These name a stream that is already open, perhaps on a file that holds earlier output.
bool names_open_stream(const fs::path& path) {
    return path == "/dev/stdout" || path == "/dev/stderr" || path.parent_path() == "/dev/fd" ||
           path.parent_path() == "/proc/self/fd";
}

/// The name that a finished file has for the instant before it takes its place.
fs::path interim_name(const fs::path& place) {
    return place.parent_path() / fmt::format(".sketchwarp.{}.part", gettid());
}

/// Gives a file the owner, mode and access list of `original`, as far as this user may and the file system can.
void copy_permissions(const fs::path& original, int file) {
    struct stat status {};
    if (stat(original.c_str(), &status) != 0) return;
    constexpr const char* access_list = "system.posix_acl_access";
    std::string list(XATTR_SIZE_MAX, '\0');
    const ssize_t size = getxattr(original.c_str(), access_list, list.data(), list.size());
    size > 0 ? fsetxattr(file, access_list, list.data(), size, 0) : fremovexattr(file, access_list);
    const bool same_group = fchown(file, status.st_uid, status.st_gid) == 0 || fchown(file, -1, status.st_gid) == 0;
    // What one group was allowed does not pass to another.
    fchmod(file, status.st_mode & (same_group ? 0777 : 0707));
}

/// Linux cannot link a file over another, so that takes a link and then a rename. A child process makes the two calls,
/// deaf to signals and in a group of its own, so that no Ctrl-C or kill of this process can come between them.
bool link_over(const char* source, const char* interim, const char* target) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t child = vfork();
    if (child == 0) {
        setpgid(0, 0);
        if (linkat(AT_FDCWD, source, AT_FDCWD, interim, AT_SYMLINK_FOLLOW) == 0 && rename(interim, target) == 0)
            _exit(0);
        unlink(interim);
        _exit(1);
    }
    int status = 1;
    if (child > 0) waitpid(child, &status, 0);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return status == 0;
}

}  // namespace

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
    check_output(path_);
    if (!path_.empty() && !names_open_stream(path_)) place_ = resolved(path_);
    std::error_code absent;
    if (place_.has_filename() && (!fs::exists(place_, absent) || fs::is_regular_file(place_, absent))) {
        open_draft();
    } else {
        file_.reset(std::fopen((place_.empty() ? path_ : place_).c_str(), "abe"));
        place_.clear();
    }
    require(file_ != nullptr);
}

void AtomicFile::open_draft() {
    // Missing folders wait for the commit too. They will be on the file system of the nearest that exists.
    fs::path folder = place_.parent_path();
    for (std::error_code unreadable; !fs::exists(folder, unreadable) && !unreadable;) folder = folder.parent_path();
    int draft = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, usual_mode);
    if (draft < 0) {
        // Where a file cannot be born without a name, as on NFS, it loses its name at once.
        std::string name = folder / ".sketchwarp.XXXXXX";
        draft = mkostemp(name.data(), O_CLOEXEC);
        require(draft >= 0);
        unlink(name.c_str());
    }
    file_.reset(fdopen(draft, "wb"));
}

void AtomicFile::write(std::string_view bytes) {
    require(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
}

int AtomicFile::descriptor() const {
    if (place_.empty()) fail("{}: cannot write: this output must be a plain file", path_.string());
    return fileno(file_.get());
}

void AtomicFile::commit_as_copy_of(const fs::path& original) {
    require(std::fflush(file_.get()) == 0);
    if (!place_.empty()) {
        std::error_code error;
        fs::create_directories(place_.parent_path(), error);
        if (error) fail_to_write(path_, error.value());
        copy_permissions(original, fileno(file_.get()));
        if (!link_draft()) copy_draft(original);
    }
    require(std::fclose(file_.release()) == 0);
}

bool AtomicFile::link_draft() const {
    const std::string draft = fmt::format("/proc/self/fd/{}", fileno(file_.get()));
    return linkat(AT_FDCWD, draft.c_str(), AT_FDCWD, place_.c_str(), AT_SYMLINK_FOLLOW) == 0 ||
           (errno == EEXIST && link_over(draft.c_str(), interim_name(place_).c_str(), place_.c_str()));
}

/// A draft that has lost a name cannot be given another.
void AtomicFile::copy_draft(const fs::path& original) const {
    constexpr std::size_t bytes_per_call = 1 << 30;
    const fs::path interim = interim_name(place_);
    std::error_code absent;
    const int copy = open(interim.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          fs::exists(original, absent) ? private_mode : usual_mode);
    require(copy >= 0);
    copy_permissions(original, copy);
    ssize_t sent = 1;
    for (off_t offset = 0; sent > 0;) sent = sendfile(copy, fileno(file_.get()), &offset, bytes_per_call);
    if (close(copy) == 0 && sent == 0 && rename(interim.c_str(), place_.c_str()) == 0) return;
    const int cause = errno;
    unlink(interim.c_str());
    fail_to_write(path_, cause);
}

void AtomicFile::require(bool succeeded) const {
    // A reader such as `head` may leave once it has seen enough.
    if (!succeeded && !(errno == EPIPE && names_open_stream(path_))) fail_to_write(path_, errno);
}

void write_file(const fs::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

void append_to_file(const fs::path& path, std::string_view bytes) {
    check_output(path);
    std::FILE* const file = std::fopen(path.c_str(), "abe");
    if (file == nullptr) fail_to_write(path, errno);
    const std::uintmax_t size_before = std::ftell(file);
    std::setbuf(file, nullptr);  // The bytes then go in one call, which Ctrl-C does not cut short.
    const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    if (std::fclose(file) == 0 && written) return;
    const int cause = errno;
    std::error_code beyond_repair;
    fs::resize_file(path, size_before, beyond_repair);
    fail_to_write(path, cause);
}

}  // namespace sketchwarp
