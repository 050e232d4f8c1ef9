#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "harness/run.hpp"

namespace sketchwarp::cli {
namespace {

struct PlotJob {
    std::filesystem::path folder;

    void declare(Arguments& arguments) { arguments.value("DIR", folder, "A folder with a results.csv").required(); }

    void run() const {
        harness::publish(folder, harness::built_in_kinds());
        note(fmt::format("Wrote {}", (folder / "report.html").string()));
    }
};

}  // namespace

Command plot_command() { return {"plot", "Fit and draw stored results again", declare_job<PlotJob>}; }

}  // namespace sketchwarp::cli
