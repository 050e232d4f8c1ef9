// Config -> points -> timed measurements -> CSV -> fits -> report.
#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/kind.hpp"
#include "harness/plan.hpp"
#include "sketchwarp/progress.hpp"
#include "sketchwarp/read.hpp"

namespace sketchwarp::harness {

struct Request {
    /// Files, or names of built-in configs.
    Names configs{};
    /// Each "key=value".
    Names overrides{};
    /// By default $SKETCHWARP_DATA, or else data/.
    std::filesystem::path data_folder{};
    std::vector<Kind> kinds = built_in_kinds();
};

class Run {
public:
    /// Reads and checks the configs and their data. Throws Error; it writes nothing.
    explicit Run(Request request);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    std::span<const Experiment> experiments() const { return experiments_; }
    /// What the user should know of the plan, such as the data sets that it leaves out. `execute` notes them too.
    std::set<std::string> remarks() const;

    /// Measures what the folder does not hold yet, then publishes it. See `claim_folder` for a folder in use.
    void execute(const std::filesystem::path& folder, const Notes& notes, const Progress& progress = {});

private:
    Request request_;
    Context context_;
    std::vector<Experiment> experiments_;
};

/// From the folder's results.csv, writes the fits, the summaries, figures/, tables/ and report.html. It measures
/// nothing.
void publish(const std::filesystem::path& folder, std::span<const Kind> kinds);

}  // namespace sketchwarp::harness
