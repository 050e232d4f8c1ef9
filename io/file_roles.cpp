#include "io/file_roles.hpp"

#include <sys/stat.h>

#include <mutex>

#include "core/fail.hpp"

namespace sketchwarp {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_as_input(const fs::path& output) {
    fail<UsageError>("{}: is part of the input; write to another file", output.string());
}

std::optional<FileRoles> roles_in_command;
std::mutex roles_mutex;
thread_local int own_output_readers = 0;

}  // namespace

fs::path resolved(const fs::path& path) {
    constexpr int most_links = 40;  // The kernel's own limit, which ends a loop of links.
    std::error_code absent;
    fs::path place;
    // One part at a time, since a link may follow a missing folder, as in new/../link.
    for (const fs::path& part : fs::absolute(path)) {
        place /= part;
        for (int links = 0; links < most_links && fs::is_symlink(place, absent); ++links)
            place = place.parent_path() / fs::read_symlink(place);
        const fs::path real = fs::canonical(place, absent);
        place = absent ? place.lexically_normal() : real;
    }
    return place;
}

std::optional<FileRoles::FileId> FileRoles::identify(const fs::path& path) {
    if (path.empty()) return std::nullopt;
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) {
        const fs::path place = resolved(path);
        if (stat(place.c_str(), &status) != 0) return FileId{0, 0, place.string()};
    }
    if (!S_ISREG(status.st_mode)) return std::nullopt;
    return FileId{status.st_dev, status.st_ino, ""};
}

void FileRoles::Folder::refuse_member(const fs::path& output) const {
    const fs::path place = resolved(output);
    std::error_code absent;
    if (fs::equivalent(place.parent_path(), path, absent) && !place.filename().string().starts_with('.') &&
        is_read(place) && !fs::is_directory(place, absent)) {
        fail<UsageError>("{}: is part of the input, as {} is read whole; write to another folder", output.string(),
                         path.string());
    }
}

void FileRoles::add_input(const fs::path& path) {
    static const fs::path standard_input = "/dev/stdin";
    const auto file = identify(path.native() == "-" ? standard_input : path);
    if (!file) return;
    if (const auto output = outputs_.find(*file); output != outputs_.end()) refuse_as_input(output->second);
    inputs_.insert(*file);
}

void FileRoles::add_names_in(const fs::path& folder, NameFilter is_read) {
    const Folder& added = input_folders_.emplace_back(Folder{folder, is_read});
    for (const auto& [file, output] : outputs_) added.refuse_member(output);
}

void FileRoles::add_input_folder(const fs::path& folder, NameFilter is_read) {
    add_names_in(folder, is_read);
    std::error_code unreadable;  // The folder's reader reports the cause.
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
        if (!entry.path().filename().string().starts_with('.') && is_read(entry.path())) add_input(entry.path());
    }
}

void FileRoles::add_output(const fs::path& path) {
    check_output(path);
    if (const auto file = identify(path)) outputs_.emplace(*file, path);
}

void FileRoles::check_output(const fs::path& path) const {
    const auto file = identify(path);
    if (!file) return;
    if (inputs_.contains(*file)) refuse_as_input(path);
    for (const Folder& folder : input_folders_) folder.refuse_member(path);
}

void guard_inputs() { roles_in_command.emplace(); }

void note_input(const fs::path& path) {
    if (!roles_in_command || own_output_readers > 0) return;
    const std::scoped_lock lock(roles_mutex);
    roles_in_command->add_input(path);
}

void note_input_folder(const fs::path& folder, NameFilter is_read) {
    if (!roles_in_command) return;
    const std::scoped_lock lock(roles_mutex);
    roles_in_command->add_names_in(folder, is_read);
}

void note_output(const fs::path& path) {
    if (!roles_in_command) return;
    const std::scoped_lock lock(roles_mutex);
    roles_in_command->add_output(path);
}

void check_output(const fs::path& path) {
    if (!roles_in_command) return;
    const std::scoped_lock lock(roles_mutex);
    roles_in_command->check_output(path);
}

ReadingOwnOutput::ReadingOwnOutput() { ++own_output_readers; }

ReadingOwnOutput::~ReadingOwnOutput() { --own_output_readers; }

}  // namespace sketchwarp
