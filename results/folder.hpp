// The folder of a run: what may be written there, and rows that outlive a kill.
#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <string>

#include "results/sweep.hpp"
#include "sketchwarp/read.hpp"

namespace sketchwarp::results {

/// The version of results.csv and of the files beside it.
inline constexpr int format_version = 1;

/// Holds a folder against other runs while it lives. Throws Error if another has it.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

private:
    int descriptor_;
};

/// Makes the folder ready for the run that these rows of run.csv describe, and writes that file.
/// Results of the same experiments stay, to be resumed, if they come from the same program, CPU and data; if not,
/// they move to earlier/<number>. Throws Error, and changes nothing, if the folder holds any other results.
void claim_folder(const std::filesystem::path& folder, Rows run, const Notes& notes);

/// results.csv and details.csv, to which each repetition is added as soon as it ends.
class ResultLog {
public:
    /// Takes up the rows that are there, but for any that a kill left unfinished. A file that this changes, as when a
    /// spreadsheet has saved it, is first copied to earlier/<number>.
    ResultLog(const std::filesystem::path& folder, const Names& variables, const Notes& notes);

    /// A row is known by its experiment, sweep, point and repetition.
    bool has(const Row& identity) const;
    /// `values` are the variables and what was measured. Only the details of a point's first repetition are kept.
    void add(const Row& identity, const Row& values, Rows details);

private:
    struct File {
        std::filesystem::path path;
        Names columns;

        void append(const Rows& rows);
    };

    File results_;
    File details_;
    std::set<Names> done_;
};

/// The sweeps in a folder's results.csv. Throws Error if there are none, or if the format is unknown.
std::vector<MeasuredSweep> load_sweeps(const std::filesystem::path& folder);

}  // namespace sketchwarp::results
