#include "results/compare.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"

namespace sketchwarp::cli {
namespace {

struct CompareJob {
    std::filesystem::path before;
    std::filesystem::path after;
    double percent = 10;
    bool all = false;
    Table table;

    void declare(Arguments& arguments) {
        arguments.value("BEFORE", before, "The folder of a run").required();
        arguments.value("AFTER", after, "The folder of another").required();
        arguments.value("--threshold", percent, "The least change of a time that counts (default: 10)")
            .shown_as("PERCENT");
        arguments.flag("--all", all, "Also list what is the same");
        table.declare(arguments);
    }

    void run() {
        if (percent < 0) fail<UsageError>("--threshold: {} is below 0", percent);
        const std::vector<results::Change> changes = results::compare_runs(before, after, percent / 100, note);
        table.add({"experiment", "sweep", "point", "measure", "before", "after", "ratio", "verdict"});
        std::size_t changed = 0;
        for (const results::Change& change : changes) {
            changed += change.verdict == "same" ? 0 : 1;
            if (change.verdict == "same" && !all) continue;
            const Cell ratio = change.before == 0 ? Cell("") : Cell(change.after / change.before);
            table.add({change.experiment, change.sweep, change.point, change.measure, change.before, change.after,
                       ratio, change.verdict});
        }
        table.finish();
        if (changed == 0) note("Nothing changed beyond its noise");
    }
};

}  // namespace

Command compare_command() {
    return {"compare", "Show which points of two runs differ by more than their noise", declare_job<CompareJob>};
}

}  // namespace sketchwarp::cli
