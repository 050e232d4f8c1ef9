#include "harness/run.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/fail.hpp"
#include "harness/provenance.hpp"
#include "io/atomic_file.hpp"
#include "plots/charts.hpp"
#include "plots/report.hpp"
#include "results/fit.hpp"
#include "results/folder.hpp"

namespace sketchwarp::harness {
namespace {

namespace fs = std::filesystem;

fs::path choose_data_folder(const fs::path& given) {
    if (!given.empty() && !fs::is_directory(given)) fail("{}: the data folder does not exist", given.string());
    if (!given.empty()) return given;
    const char* variable = std::getenv("SKETCHWARP_DATA");
    return variable != nullptr && *variable != '\0' ? variable : "data";
}

/// The config that was given may be the stored one itself.
void store_config(const Config& config, const fs::path& folder) {
    const fs::path copy = folder / "configs" / (config.name + ".toml");
    std::error_code absent;
    if (!fs::equivalent(config.path, copy, absent)) write_file(copy, config.text);
}

struct Task {
    const Experiment* experiment;
    const PlannedSweep* sweep;
    std::size_t point;
    std::size_t repetition;

    Row identity() const {
        return {{"experiment", experiment->config.name},
                {"kind", sweep->kind->name},
                {"sweep", sweep->name},
                {"point", point},
                {"repetition", repetition}};
    }
};

/// A sweep is measured in rounds, forwards and backwards in turn, so that drift favours no kernel and no size.
std::vector<Task> schedule(std::span<const Experiment> experiments) {
    std::vector<Task> tasks;
    for (const Experiment& experiment : experiments) {
        for (const PlannedSweep& sweep : experiment.sweeps) {
            const std::size_t points = sweep.points.size();
            for (std::size_t round = 0; round < sweep.repetitions; ++round) {
                for (std::size_t i = 0; i < points; ++i)
                    tasks.push_back({&experiment, &sweep, round % 2 == 0 ? i : points - 1 - i, round});
            }
        }
    }
    return tasks;
}

void perform(const Task& task, Context& context, results::ResultLog& log) {
    const Point& point = task.sweep->points[task.point];
    Measurement measurement{context, task.repetition, task.sweep->min_seconds};
    try {
        task.sweep->kind->measure(point, measurement);
    } catch (const Error& error) {
        fail("{} at {}: {}", task.experiment->config.name, results::describe(point, variables_of({task.experiment, 1})),
             error.what());
    }
    if (!task.sweep->exponents) {
        const Row measures = measurement.measures;
        for (const Row::Field& field : measures.fields()) {
            if (field.first.starts_with("theory_")) measurement.measures.set(field.first, "");
        }
    }
    Row values = point;
    values.merge(measurement.measures);
    log.add(task.identity(), values, std::move(measurement.details));
}

}  // namespace

Run::Run(Request request) : request_(std::move(request)), context_(choose_data_folder(request_.data_folder)) {
    Settings overrides;
    for (const std::string& text : request_.overrides) overrides.push_back(parse_override(text));
    experiments_ = plan_experiments(read_configs(request_.configs), overrides, request_.kinds, context_);
}

void Run::execute(const fs::path& folder, const Notes& notes, const Progress& progress) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) fail("{}: cannot make the folder: {}", folder.string(), error.message());
    const results::FolderLock lock(folder);
    results::claim_folder(folder, describe_run(experiments_, request_.overrides), notes);
    for (const Experiment& experiment : experiments_) store_config(experiment.config, folder);
    for (const std::string& remark : context_.remarks) notes(remark);

    results::ResultLog log(folder, variables_of(experiments_), notes);
    std::vector<Task> tasks = schedule(experiments_);
    const std::size_t total = tasks.size();
    std::erase_if(tasks, [&](const Task& task) { return log.has(task.identity()); });
    if (tasks.empty()) notes(fmt::format("All {} rows are there already; to measure again, use a new folder", total));
    if (!tasks.empty() && tasks.size() < total)
        notes(fmt::format("Resuming with {} of {} rows done", total - tasks.size(), total));
    for (std::size_t i = 0; i < tasks.size(); ++i) {
        if (i == 0 || tasks[i].experiment != tasks[i - 1].experiment)
            notes(fmt::format("Measuring {}", tasks[i].experiment->config.name));
        if (progress) progress(i, tasks.size());
        perform(tasks[i], context_, log);
    }
    publish(folder, request_.kinds);
}

void publish(const fs::path& folder, std::span<const Kind> kinds) {
    plots::Results stored{results::load_sweeps(folder), results::read_rows(folder / "run.csv").rows};
    Rows fits;
    for (MeasuredSweep& sweep : stored.sweeps) {
        const auto found = std::ranges::find(kinds, sweep.kind, &Kind::name);
        const Kind kind = found == kinds.end() ? Kind{} : *found;
        sweep.labels.insert(kind.labels.begin(), kind.labels.end());
        std::map<std::string, results::Fit> fit_of;
        for (const Key& key : keys_of(kind)) {
            sweep.labels.emplace(key.name, key.label);
            fit_of.emplace(key.name, key.fit);
        }
        sweep.fits = results::fit_exponents(sweep, fit_of);
        fits.insert(fits.end(), sweep.fits.begin(), sweep.fits.end());
        stored.presenters[sweep.kind] = kind.present ? kind.present : plots::present_scaling;
    }
    stored.models = results::fit_search_models(stored.sweeps);
    results::write_rows(folder / "fits.csv", fits,
                        {"kernel", "measure", "variable", "exponent", "low", "high", "theory", "verdict", "experiment",
                         "sweep", "setting", "points"});
    results::write_rows(folder / "models.csv", stored.models,
                        {"kernel", "experiment", "setting", "a", "a_low", "a_high", "b", "b_low", "b_high", "c",
                         "c_low", "c_high", "worst_error", "points"});
    plots::compose_report(stored).write(folder);
}

}  // namespace sketchwarp::harness
