#include "plots/foreign.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "plots/charts.hpp"

namespace sketchwarp::plots {
namespace {

/// `exact` is the measure's value for a kernel that is not approximate.
std::vector<Figure> quality_against_time(const MeasuredSweep& sweep, const std::string& data_set,
                                         const std::string& measure, double exact) {
    Names along = sweep.varies("parameter") ? Names{"parameter"} : sweep.varied_numbers();
    along.resize(std::min<std::size_t>(along.size(), 1));
    LineChart chart{{sweep.label("seconds"), true}, {.label = sweep.label(measure), .min = 0}};
    for (const Group& group : sweep.groups_across(along)) {
        Curve& curve = chart.curves.emplace_back(curve_through(sweep, *group.samples.front(), along));
        for (const Sample* sample : group.samples) {
            const bool is_exact = std::isnan(sample->number(measure));
            Mark mark{sample->number("seconds"), is_exact ? exact : sample->number(measure)};
            // Marks at one height lie too close for a note each.
            const bool is_level = !curve.marks.empty() && std::abs(curve.marks.back().y - mark.y) < 0.01;
            if (!along.empty() && !is_exact && !is_level) mark.note = sample->text(along.front());
            curve.marks.push_back(std::move(mark));
        }
    }
    return spread_curves(
        {sweep.file_name(fmt::format("{} time {}", measure, data_set)),
         fmt::format("{} against time{}{}", sweep.label(measure), data_set.empty() ? "" : ": ", data_set),
         std::move(chart),
         along.empty() ? ""
                       : fmt::format("An approximate kernel's marks show the {}.", subject_of(sweep, along.front()))});
}

}  // namespace

void present_failures(const MeasuredSweep& sweep, Page& page) {
    TextTable table{sweep.file_name("failures"), "The points that failed, with their causes.", {"Point", "Cause"}};
    std::set<std::string> kernels;
    for (const Sample& sample : sweep.samples) {
        const auto failed = std::ranges::find_if(sample.rows, [](const Row& row) { return row.has("failure"); });
        if (failed == sample.rows.end()) continue;
        table.rows.push_back({describe(*failed, sweep.varied), failed->text("failure")});
        if (kernels.insert(failed->text("kernel") + failed->text("bound")).second)
            page.notice(fmt::format("{}{} is missing from points below: {}", failed->text("kernel"),
                                    failed->text("bound"), failed->text("failure")));
    }
    table.folded = true;
    page.add(std::move(table));
}

void present_approximation(const MeasuredSweep& sweep, Page& page) {
    if (!sweep.has("recall")) return;
    constexpr std::size_t most_data_sets = 12;
    std::vector<Group> sets = results::group_by({"dataset", "references"}, results::addresses(sweep.samples));
    sets.resize(std::min(sets.size(), most_data_sets));
    for (const Group& set : sets) {
        page.add(quality_against_time(sweep.subset(set.samples), set.name, "recall", 1));
        page.add(quality_against_time(sweep.subset(set.samples), set.name, "relative_error", 0));
    }
}

TextTable provenance_table(const std::vector<MeasuredSweep>& sweeps) {
    std::set<Names> distinct;
    for (const MeasuredSweep& sweep : sweeps) {
        for (const Sample& sample : sweep.samples) {
            if (sample.text("plugin_checksum").empty()) continue;
            distinct.insert({sample.text("kernel") + sample.text("bound"), sample.text("plugin_checksum"),
                             sample.text("plugin_compiler") + sample.text("plugin_version"),
                             sample.text("plugin_flags")});
        }
    }
    return {"foreign kernels",
            "The kernels that are not sketchwarp's own. Each of their answers was compared with the exact one.",
            {"Kernel", "Checksum of its source", "Compiler or version", "Flags"},
            {distinct.begin(), distinct.end()}};
}

}  // namespace sketchwarp::plots
