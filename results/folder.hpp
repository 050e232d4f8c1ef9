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

/// A point that a run asks for.
struct PlannedPoint {
    /// Its experiment, kind, sweep, point_id, point_checksum and point. A stored row is of this point if it has the
    /// same experiment, sweep and point_id, and is up to date if it has the same checksum too.
    Row place;
    const Row* variables = nullptr;
    std::size_t repetitions = 0;
};

struct PlannedRun {
    /// The rows of run.csv.
    Rows experiments;
    std::vector<PlannedPoint> points;
    /// The columns that say what was asked for.
    Names variables;
};

/// Makes the folder ready for the run, and writes run.csv. The rows that stay, to be resumed, are those that the run
/// asks for and that are up to date, if they come from the same program and CPU. Before any other row leaves, and
/// before a file that a kill or a spreadsheet has left is rewritten, the results as they were go to earlier/<number>.
/// Throws Error, and changes nothing, if the folder holds an experiment that the run lacks or shares no point with.
void claim_folder(const std::filesystem::path& folder, const PlannedRun& run, const Notes& notes);

/// results.csv and details.csv, to which each repetition is added as soon as it ends.
class ResultLog {
public:
    /// Takes up the rows that `claim_folder` left there.
    ResultLog(const std::filesystem::path& folder, const Names& variables);

    bool has(const PlannedPoint& point, std::size_t repetition) const;
    /// Only the details of a point's first repetition are kept.
    void add(const PlannedPoint& point, std::size_t repetition, const Row& measures, Rows details);

private:
    struct File {
        std::filesystem::path path;
        Names columns;

        void append(const Rows& rows);
    };

    File results_;
    File details_;
    /// The experiment, sweep, point_id and repetition of each row.
    std::set<Names> done_;
};

/// The sweeps in a folder's results.csv. Throws Error if there are none, or if the format is unknown.
std::vector<MeasuredSweep> load_sweeps(const std::filesystem::path& folder);

}  // namespace sketchwarp::results
