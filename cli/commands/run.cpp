#include "harness/run.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/plugin_option.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "harness/foreign.hpp"

namespace sketchwarp::cli {
namespace {

struct RunJob {
    std::vector<std::string> configs;
    std::vector<std::string> overrides;
    std::filesystem::path folder;
    std::filesystem::path data_folder;
    harness::ForeignKernels plugins;
    bool dry_run = false;
    Table table;

    void declare(Arguments& arguments) {
        arguments
            .value("CONFIGS", configs,
                   "TOML files, names of built-in experiments such as length-scaling, or `report` for the main report")
            .required();
        arguments.output("-o,--output", folder, "The folder for the results; the same command resumes there")
            .shown_as("DIR");
        arguments.value("--data", data_folder, "The folder of real data (default: $SKETCHWARP_DATA, or else data)")
            .shown_as("DIR");
        arguments.value("--set", overrides, "Replace a key of the configs, as in --set kernel=naive,simd")
            .shown_as("KEY=VALUE");
        declare_plugins(arguments, "Add your own kernel: a C or C++ file, or a shared object",
                        [this](const auto& plugin) { plugins.push_back(harness::foreign_kernel_of(plugin)); });
        arguments.flag("--dry-run", dry_run, "List the points and measure nothing");
        table.declare(arguments);
    }

    void run() {
        if (folder.empty() && !dry_run) fail<UsageError>("-o DIR is required, unless --dry-run is given");
        harness::Run planned({configs, overrides, data_folder, harness::kinds_with(plugins)});
        if (std::ranges::count(configs, "peers") > 0)
            note("The peers are Python packages, so they join only in Python: sketchwarp.run(\"peers\", DIR)");
        if (dry_run) {
            for (const std::string& remark : planned.remarks()) note(remark);
            return list_points(planned.experiments());
        }
        ProgressLine progress("Measuring");
        planned.execute(folder, note, progress);
        note(fmt::format("Wrote {}", (folder / "report.html").string()));
    }

    void list_points(std::span<const harness::Experiment> experiments) {
        const harness::Names variables = harness::variables_of(experiments);
        std::vector<Cell> header{"experiment", "sweep"};
        header.insert(header.end(), variables.begin(), variables.end());
        header.emplace_back("repetitions");
        table.add(header);
        for (const harness::Experiment& experiment : experiments) {
            for (const harness::PlannedSweep& sweep : experiment.sweeps) {
                for (const harness::Point& point : sweep.points) {
                    std::vector<Cell> row{experiment.config.name, sweep.name};
                    for (const std::string& variable : variables) row.emplace_back(point.text(variable));
                    row.emplace_back(sweep.repetitions);
                    table.add(std::move(row));
                }
            }
        }
        table.finish();
    }
};

}  // namespace

Command run_command() { return {"run", "Run experiments, and write their CSV, fits and report", declare_job<RunJob>}; }

}  // namespace sketchwarp::cli
