#include "harness/run.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "core/fail.hpp"
#include "harness/provenance.hpp"
#include "io/atomic_file.hpp"
#include "plots/charts.hpp"
#include "plots/foreign.hpp"
#include "plots/questions.hpp"
#include "plots/report.hpp"
#include "plots/summary.hpp"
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
    const Point* point;
    const results::PlannedPoint* described;
    std::size_t repetition;
};

/// A sweep is measured in rounds, forwards and backwards in turn, so that drift favours no kernel and no size.
std::vector<Task> schedule(std::span<const Experiment> experiments, std::span<const results::PlannedPoint> described) {
    std::vector<Task> tasks;
    for (const Experiment& experiment : experiments) {
        for (const PlannedSweep& sweep : experiment.sweeps) {
            const std::size_t points = sweep.points.size();
            for (std::size_t round = 0; round < sweep.repetitions; ++round) {
                for (std::size_t turn = 0; turn < points; ++turn) {
                    const std::size_t i = round % 2 == 0 ? turn : points - 1 - turn;
                    tasks.push_back({&experiment, &sweep, &sweep.points[i], &described[i], round});
                }
            }
            described = described.subspan(points);
        }
    }
    return tasks;
}

/// Returns why a foreign kernel failed, or nothing.
std::string perform(const Task& task, Context& context, results::ResultLog& log) {
    const Point& point = *task.point;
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
    log.add(*task.described, task.repetition, measurement.measures, std::move(measurement.details));
    return measurement.measures.text("failure");
}

using Presenter = decltype(Kind::present);

/// Puts a sweep's failures and summaries before what its kind presents. They must outlive the result.
Presenter with_summaries(Presenter present, const std::vector<results::Summary>& summaries) {
    return [present = std::move(present), &summaries](const MeasuredSweep& sweep, plots::Page& page) {
        plots::present_failures(sweep, page);
        bool is_summarised = false;
        for (const results::Summary& summary : summaries) {
            if (summary.experiment != sweep.experiment || summary.sweep != sweep.name) continue;
            plots::present_summary(sweep, summary, page);
            is_summarised = true;
        }
        if (is_summarised) page.heading(4, "Point by point");
        plots::present_learned(sweep, "window", page);
        plots::present_learned(sweep, "measure", page);
        present(sweep, page);
    };
}

}  // namespace

Run::Run(Request request) : request_(std::move(request)), context_(choose_data_folder(request_.data_folder)) {
    Settings overrides;
    for (const std::string& text : request_.overrides) overrides.push_back(parse_override(text));
    experiments_ = plan_experiments(read_configs(request_.configs), overrides, request_.kinds, context_);
}

std::set<std::string> Run::remarks() const {
    std::set<std::string> all = context_.remarks;
    for (const Experiment& experiment : experiments_)
        all.insert(experiment.left_out.begin(), experiment.left_out.end());
    return all;
}

void Run::execute(const fs::path& folder, const Notes& notes, const Progress& progress) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) fail("{}: cannot make the folder: {}", folder.string(), error.message());
    const results::FolderLock lock(folder);
    const results::PlannedRun planned{describe_run(experiments_, request_.overrides, context_),
                                      describe_points(experiments_, context_), variables_of(experiments_)};
    results::claim_folder(folder, planned, notes);
    for (const Experiment& experiment : experiments_) store_config(experiment.config, folder);
    for (const std::string& remark : remarks()) notes(remark);

    results::ResultLog log(folder, planned.variables);
    std::vector<Task> tasks = schedule(experiments_, planned.points);
    const std::size_t total = tasks.size();
    std::erase_if(tasks, [&](const Task& task) { return log.has(*task.described, task.repetition); });
    if (tasks.empty()) notes(fmt::format("All {} rows are there already; to measure again, use a new folder", total));
    if (!tasks.empty() && tasks.size() < total)
        notes(fmt::format("Resuming with {} of {} rows done", total - tasks.size(), total));
    std::set<std::pair<const PlannedSweep*, std::string>> failed;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
        if (i == 0 || tasks[i].experiment != tasks[i - 1].experiment)
            notes(fmt::format("Measuring {}", tasks[i].experiment->config.name));
        if (progress) progress(i, tasks.size());
        const std::string failure = perform(tasks[i], context_, log);
        if (failure.empty()) continue;
        // The first key of a kind names what is compared.
        const std::string& who = tasks[i].point->text(tasks[i].sweep->kind->keys.front().name);
        if (failed.emplace(tasks[i].sweep, who).second)
            notes(fmt::format("{} has no result at some points: {}", who, failure));
    }
    publish(folder, request_.kinds);
}

void publish(const fs::path& folder, std::span<const Kind> kinds) {
    plots::Results stored{results::load_sweeps(folder), results::read_rows(folder / "run.csv").rows};
    Rows fits;
    std::vector<results::Summary> summaries;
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
        stored.presenters[sweep.kind] = with_summaries(kind.present ? kind.present : plots::present_scaling, summaries);
        // The main report answers questions of its own, on two sets that share their queries.
        if (std::ranges::count(plots::report_experiments, sweep.experiment) == 0)
            std::ranges::move(results::summarise(sweep), std::back_inserter(summaries));
    }
    for (Row& experiment : stored.run) {
        if (experiment.has("left_out"))
            experiment.set("description", experiment.text("description") + ' ' + experiment.text("left_out"));
    }
    results::write_summaries(folder, summaries);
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
