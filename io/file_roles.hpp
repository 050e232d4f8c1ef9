// Keeps a command from writing over what it reads. Files are known by device and inode, however their paths are
// spelled.
//
// InputFile and `list_folder` note every input, and AtomicFile checks every output, so no command has to. An output
// that is noted beforehand is refused as soon as it is opened as an input, before any long work.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace sketchwarp {

/// The file that a path names once its missing folders are made: absolute, and without links or "..".
std::filesystem::path resolved(const std::filesystem::path& path);

/// Tells by its name whether a file of a folder is one that the folder's reader takes.
using NameFilter = bool (*)(const std::filesystem::path& file);

/// The inputs and outputs of one task. Each function throws UsageError if a file would be both. Only ordinary files
/// count, present or still to be made: a terminal or a pipe may well be both.
class FileRoles {
public:
    /// "-" is standard input.
    void add_input(const std::filesystem::path& path);
    /// Covers the names there that `is_read` accepts, also of files yet to be made, which its next reading would take
    /// in.
    void add_names_in(const std::filesystem::path& folder, NameFilter is_read);
    /// Also covers the files that have those names, by whatever other name.
    void add_input_folder(const std::filesystem::path& folder, NameFilter is_read);
    void add_output(const std::filesystem::path& path);
    /// As `add_output`, without remembering the file.
    void check_output(const std::filesystem::path& path) const;

private:
    /// A device and an inode, or the resolved path of a file that does not exist.
    using FileId = std::tuple<dev_t, ino_t, std::string>;

    struct Folder {
        std::filesystem::path path;
        NameFilter is_read;

        void refuse_member(const std::filesystem::path& output) const;
    };

    static std::optional<FileId> identify(const std::filesystem::path& path);

    std::set<FileId> inputs_;
    std::vector<Folder> input_folders_;
    std::map<FileId, std::filesystem::path> outputs_;
};

/// Makes the functions below share one FileRoles for the rest of the process. Only the program calls it: a user of the
/// library may well read a file and later mean to replace it, and there they do nothing.
void guard_inputs();

void note_input(const std::filesystem::path& path);
/// By names alone, as each file is noted when it is opened.
void note_input_folder(const std::filesystem::path& folder, NameFilter is_read);
void note_output(const std::filesystem::path& path);
void check_output(const std::filesystem::path& path);

/// While it lives, what this thread reads is the command's own earlier output, which it may go on to replace.
class ReadingOwnOutput {
public:
    ReadingOwnOutput();
    ReadingOwnOutput(const ReadingOwnOutput&) = delete;
    ReadingOwnOutput& operator=(const ReadingOwnOutput&) = delete;
    ~ReadingOwnOutput();
};

}  // namespace sketchwarp
