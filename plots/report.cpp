#include "plots/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plots/foreign.hpp"
#include "plots/numbers.hpp"
#include "plots/questions.hpp"
#include "results/fit.hpp"

namespace sketchwarp::plots {
namespace {

Row description_of(const Results& results, const std::string& experiment) {
    Row description{{"title", experiment}};
    for (const Row& row : results.run) {
        if (row.text("experiment") == experiment) description.merge(row);
    }
    return description;
}

Names experiments_in(const Results& results) {
    Names names;
    for (const MeasuredSweep& sweep : results.sweeps) {
        if (std::ranges::find(names, sweep.experiment) == names.end()) names.push_back(sweep.experiment);
    }
    return names;
}

bool uses_workload(const Results& results, std::string_view workload) {
    return std::ranges::any_of(results.sweeps, [&](const MeasuredSweep& sweep) {
        return std::ranges::any_of(sweep.samples,
                                   [&](const Sample& sample) { return sample.text("workload") == workload; });
    });
}

void add_experiment(const Results& results, const std::string& experiment, bool with_heading, Page& page) {
    const Row description = description_of(results, experiment);
    if (with_heading) page.heading(2, description.text("title"));
    page.paragraph(description.text("description"));
    for (const MeasuredSweep* sweep : results.sweeps_of(experiment)) add_sweep(results, *sweep, page);
    page.add(models_table(results, experiment));
}

void add_method(const Results& results, Page& page) {
    page.heading(2, "How this was measured");
    page.markup(
        "<p>Each repetition is a row of <a href=\"results.csv\">results.csv</a>, and figures show medians. An exponent "
        "in <a href=\"fits.csv\">fits.csv</a> is the slope of a straight line on logarithmic axes.</p>");
    page.paragraph(fmt::format(
        "A count, such as cells or bytes, is exact. It agrees if its exponent is within {} of the theory's. A time "
        "also depends on the machine, so it is allowed {}, half of what one loop more would add, and its 95% interval "
        "must rule out such a loop. A curve that keeps that near at every step but one also agrees, as one jump is a "
        "constant factor. Otherwise a count disagrees, and so does a time if its whole interval, or every step, is "
        "farther off; any other time is too noisy. A time always disagrees if the count of its work does. Where theory "
        "gives only a worst case, less growth is “below the bound”, and so is "
        "that of cells which stay under the worst case. A change in the time of a cell is told apart from the verdict.",
        results::count_tolerance, results::time_tolerance));
    std::size_t checked = 0;
    for (const MeasuredSweep& sweep : results.sweeps)
        checked += std::ranges::count_if(sweep.samples, [](const Sample& s) { return s.number("checked_pairs") > 0; });
    if (checked > 0) {
        page.paragraph(
            fmt::format("The neighbours found at {} points were checked against the naive kernel, on a sample where "
                        "they were many.",
                        checked));
    }
    page.add(provenance_table(results.sweeps));
    if (results.run.empty()) return;
    TextTable table{"conditions", "The conditions of the run, from run.csv.", {"Condition", "Value"}};
    for (const char* name : {"cpu", "cores", "system", "compiler", "version", "commit", "overrides", "started"}) {
        if (results.run.front().has(name)) table.rows.push_back({name, results.run.front().text(name)});
    }
    page.add(std::move(table));
    if (uses_workload(results, "course")) {
        page.paragraph(
            "The sketches are from the Quick, Draw! Dataset by Google (CC BY 4.0), as selected for the course INFO0902 "
            "at the University of Liège.");
    }
}

std::string with_margin(const Row& model, const std::string& term, double unit) {
    if (!model.has(term)) return "";
    const double margin = model.number(term + "_high") - model.number(term);
    return fmt::format("{} ± {}", rounded(model.number(term) / unit), rounded(margin / unit));
}

}  // namespace

std::vector<const MeasuredSweep*> Results::sweeps_of(std::string_view experiment) const {
    std::vector<const MeasuredSweep*> found;
    for (const MeasuredSweep& sweep : sweeps) {
        if (sweep.experiment == experiment) found.push_back(&sweep);
    }
    return found;
}

Page compose_report(const Results& results) {
    Names experiments = experiments_in(results);
    const bool is_main = std::ranges::all_of(report_experiments,
                                             [&](std::string_view name) { return !results.sweeps_of(name).empty(); });
    const bool is_single = experiments.size() == 1;
    Page page(is_main     ? "Recognising sketches by dynamic time warping"
              : is_single ? description_of(results, experiments.front()).text("title")
                          : "Experiments");
    if (uses_workload(results, "generated")) {
        page.notice(
            "The course files were not found, so generated sketches stand in for them. The error rates below are "
            "therefore not the course's. To use its files, name their folder with --data or $SKETCHWARP_DATA.");
    }
    if (is_main) {
        answer_questions(results, page);
        for (const std::string_view name : question_experiments) std::erase(experiments, name);
    }
    for (const std::string& experiment : experiments) add_experiment(results, experiment, !is_single, page);
    add_method(results, page);
    return page;
}

void add_sweep(const Results& results, const MeasuredSweep& sweep, Page& page) {
    if (!sweep.name.empty()) page.heading(3, sweep.name);
    std::string settings;
    const Row constants = sweep.constants();
    for (const auto& [name, value] : constants.fields()) settings += fmt::format("{} = {}; ", name, value);
    const std::size_t repetitions = sweep.samples.front().rows.size();
    page.aside(fmt::format("{}{} repetition{}.", settings, repetitions, repetitions == 1 ? "" : "s"));
    results.presenters.at(sweep.kind)(sweep, page);
}

TextTable models_table(const Results& results, std::string_view experiment) {
    TextTable table{fmt::format("{} model", experiment),
                    "The time of one query, fitted as a·N·q·l + b·N·log2(k) + c, with 95% intervals. Under a window, "
                    "q·l counts only the band; the cells that a kernel prunes count too. The term b is "
                    "fitted only where k varies. A large misfit means that the model does not describe the kernel.",
                    {"Setting", "a (ns a cell)", "b (ns)", "c (µs)", "Worst misfit (%)", "Points"}};
    for (const Row& model : results.models) {
        if (model.text("experiment") != experiment) continue;
        table.rows.push_back({model.text(model.has("setting") ? "setting" : "kernel"), with_margin(model, "a", 1e-9),
                              with_margin(model, "b", 1e-9), with_margin(model, "c", 1e-6),
                              rounded(std::round(100 * model.number("worst_error"))), model.text("points")});
    }
    return table;
}

}  // namespace sketchwarp::plots
