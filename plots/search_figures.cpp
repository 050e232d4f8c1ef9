#include "plots/search_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "plots/charts.hpp"
#include "plots/numbers.hpp"
#include "plots/scores.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp::plots {
namespace {

/// More bars than this are no longer a figure.
constexpr std::size_t max_bars = 60;
/// With fewer, as in a sweep that is there for its times, a curve of error rates is only noise.
constexpr double min_queries_for_accuracy = 20;

bool varies_any(const MeasuredSweep& sweep, const Names& variables) {
    return std::ranges::any_of(variables, [&](const std::string& variable) { return sweep.varies(variable); });
}

Figure thread_scaling(const MeasuredSweep& sweep) {
    LineChart chart{{sweep.label("threads")}, {.label = "Speed-up (times)", .min = 0}};
    Curve ideal{"ideal", {}, Curve::Style::dashed};
    for (const Group& group : sweep.groups_across({"threads"})) {
        const Sample& fewest = *group.samples.front();
        Curve& curve = chart.curves.emplace_back(curve_through(sweep, fewest, {"threads"}));
        std::vector<Mark> best;
        for (const Sample* sample : group.samples) {
            const Spread time = sample->spread("seconds");
            const double base = fewest.number("seconds");
            curve.marks.push_back({sample->number("threads"), base / time.median, base / time.high, base / time.low});
            best.push_back({sample->number("threads"), sample->number("threads") / fewest.number("threads")});
        }
        if (best.size() > ideal.marks.size()) ideal.marks = std::move(best);
    }
    chart.curves.push_back(std::move(ideal));
    Figure figure{sweep.file_name("thread scaling"), "Speed-up against threads", std::move(chart),
                  "Relative to the fewest threads. Whiskers go from the slowest to the fastest repetition."};
    warn_if_busy(sweep, figure);
    return figure;
}

void add_growth(const MeasuredSweep& sweep, const Names& numbers, Page& page) {
    const bool mapped = sweep.varies("m") && sweep.varies("n");
    if (mapped) page.add(heat_maps(sweep, "m", "n", "seconds"));
    for (const std::string& x : numbers) {
        const bool is_length = x == "m" || x == "n" || x == "length";
        const bool is_minor =
            numbers.size() > 1 && results::group_by({x}, results::addresses(sweep.samples)).size() < 3;
        if (x == "threads") page.add(spread_curves(thread_scaling(sweep)));
        if (x == "threads" || is_minor || (mapped && is_length && sweep.fits.empty())) continue;
        page.add(curves(sweep, x, "seconds", x == "window" || x == "seed" ? Log::y : Log::both));
        if (sweep.fits.empty()) continue;
        page.add(curves(sweep, x, "cells", x == "window" ? Log::y : Log::both));
        if (is_length) page.add(curves(sweep, x, "bytes"));
    }
}

/// Over the first kernel or instruction set. A setting in which that one has no time has no bars.
Figure speed_up(const MeasuredSweep& sweep) {
    const Names ways = results::distinguishing({"kernel", "isa", "parameter"}, results::addresses(sweep.samples));
    BarChart chart{.axis = {"Speed-up (times)", true}, .origin = 1};
    for (const Group& way : results::group_by(ways, results::addresses(sweep.samples)))
        chart.categories.push_back(way.name);
    for (const Group& group : sweep.groups_across(ways)) {
        Bars& series = chart.series.emplace_back(Bars{group.name, std::vector(chart.categories.size(), missing)});
        for (const Sample* sample : group.samples) {
            const auto category = std::ranges::find(chart.categories, describe(sample->rows.front(), ways));
            series.values[category - chart.categories.begin()] = sample->number("seconds");
        }
        const double base = series.values.front();
        for (double& value : series.values) value = base / value;
    }
    const std::string title = fmt::format("Speed-up over {}", chart.categories.front());
    return {sweep.file_name("speed-up"), title, std::move(chart),
            "From median search times, without preparation. Bars start at 1, so one that goes left is slower."};
}

Figure funnel(const MeasuredSweep& sweep) {
    constexpr std::array<std::pair<const char*, const char*>, 5> stages{{{"dropped_by_kim", "LB_Kim"},
                                                                         {"dropped_by_keogh", "LB_Keogh"},
                                                                         {"dropped_by_filter", "filter or own bound"},
                                                                         {"abandoned", "abandoned"},
                                                                         {"completed", "completed"}}};
    BarChart chart{{}, {.label = "Share of candidates (%)", .max = 100}, {}, true};
    for (const Sample& sample : sweep.samples) chart.categories.push_back(describe(sample.rows.front(), sweep.varied));
    for (const auto& [column, name] : stages) {
        Bars& series = chart.series.emplace_back(Bars{name});
        for (const Sample& sample : sweep.samples)
            series.values.push_back(100 * sample.number(column) / sample.number("candidates"));
    }
    return {sweep.file_name("pruning funnel"), "Pruning funnel: where candidates end", std::move(chart),
            "A candidate is a query with a reference. It passes the stages from left to right until one drops it."};
}

void add_comparison(const MeasuredSweep& sweep, Page& page) {
    if (sweep.samples.size() > max_bars) return;
    page.add(varies_any(sweep, {"kernel", "isa"}) ? speed_up(sweep) : bars(sweep, "seconds", Log::x));
    const auto prunes = [](const Sample& sample) { return sample.number("completed") < sample.number("candidates"); };
    if (varies_any(sweep, {"kernel", "order"}) && std::ranges::any_of(sweep.samples, prunes)) page.add(funnel(sweep));
}

void add_published(const MeasuredSweep& sweep, Page& page) {
    TextTable table{sweep.file_name("published"), "", sweep.varied};
    table.header.insert(table.header.end(), {"Errors", "Of", "Error rate", "Published", "Same"});
    std::size_t same = 0;
    for (const Sample& sample : sweep.samples) {
        if (sample.text("published_error_rate").empty()) continue;
        Names& row = table.rows.emplace_back(sample.rows.front().texts(sweep.varied));
        row.insert(
            row.end(),
            {sample.text("errors"), sample.text("total"), fmt::format("{:.4f}", sample.number("error_rate")),
             fmt::format("{:.4f}", sample.number("published_error_rate")), matches_published(sample) ? "yes" : "NO"});
        same += matches_published(sample) ? 1 : 0;
    }
    table.caption = fmt::format("{} of {} error rates equal the published ones.", same, table.rows.size());
    page.add(std::move(table));
}

/// The confusion matrix and each class's ROC, from a row for each class that a query's neighbours voted for.
void add_votes(const MeasuredSweep& sweep, const Sample& sample, Page& page) {
    Names truth;
    Names predicted;
    std::vector<std::size_t> query_of;
    for (const Row& row : sample.details) {
        if (&row == sample.details.data() || row.text("query") != (&row - 1)->text("query")) {
            truth.push_back(row.text("truth"));
            predicted.push_back(row.text("predicted"));
        }
        query_of.push_back(truth.size() - 1);
    }
    std::vector<ClassCurve> class_curves;
    for (const std::string& name : find_classes(truth).names) {
        std::vector<double> shares(truth.size());
        for (std::size_t i = 0; i < query_of.size(); ++i) {
            if (sample.details[i].text("class") == name) shares[query_of[i]] = sample.details[i].number("share");
        }
        std::vector<std::uint8_t> is_positive(truth.size());
        for (std::size_t query = 0; query < truth.size(); ++query) is_positive[query] = truth[query] == name ? 1 : 0;
        class_curves.push_back({name, roc_curve(shares, is_positive)});
    }
    const std::string setting = describe(sample.rows.front(), sweep.varied);
    std::array figures{confusion_figure(confusion_matrix(truth, predicted)), roc_figure(class_curves)};
    figures.back().caption += " A query's score is the class's share of its neighbours.";
    for (Figure& figure : figures) {
        figure.name = sweep.file_name(fmt::format("{} {}", figure.name, setting));
        if (!setting.empty()) figure.title += fmt::format(" ({})", setting);
        page.add(std::move(figure));
    }
}

std::vector<Figure> accuracy_against_time(const MeasuredSweep& sweep) {
    std::vector<Figure> figures = trade_off(sweep, "total_seconds", "error_rate");
    for (Figure& figure : figures) {
        auto& chart = std::get<LineChart>(figure.chart);
        chart.y.label = "Accuracy (%)";
        for (Curve& curve : chart.curves) {
            for (Mark& mark : curve.marks) mark = {mark.x, 100 * (1 - mark.y), missing, missing, mark.note};
        }
        figure.name = sweep.file_name("accuracy time");
        figure.title = "Accuracy against time";
        figure.caption += " The time is that of features, preparation and search together.";
    }
    return figures;
}

void add_accuracy(const MeasuredSweep& sweep, Page& page) {
    // Every exact kernel gives the same answers, so the first that has them is enough.
    std::vector<const Sample*> distinct;
    for (const Group& group : sweep.groups_across({"kernel", "isa", "parameter", "threads"})) {
        bool has_exact = false;
        for (const Sample* sample : group.samples) {
            if (sample->text("errors").empty()) continue;
            if (!sample->text("recall").empty() || !std::exchange(has_exact, true)) distinct.push_back(sample);
        }
    }
    const MeasuredSweep answers = sweep.subset(distinct);
    add_published(answers, page);
    const bool is_telling = answers.samples.front().number("total") >= min_queries_for_accuracy;
    if (is_telling && answers.varies("k")) {
        for (Figure& figure : curves(answers, "k", "error_rate", Log::x)) {
            std::get<LineChart>(figure.chart).y.min = 0;
            page.add(std::move(figure));
        }
    }
    const bool has_trade_off = varies_any(sweep, {"features", "window", "measure", "cost", "steps", "normalised",
                                                  "independent", "weights", "N", "length", "m", "n"});
    // Over several data sets or resamples, the summary says it better.
    if (is_telling && has_trade_off && !varies_any(sweep, {"resample", "references"}) &&
        (!sweep.varies("dataset") || sweep.samples.size() <= palette_size))
        page.add(accuracy_against_time(sweep));
    for (const Sample& sample : answers.samples) {
        if (!sample.details.empty()) add_votes(answers, sample, page);
    }
}

}  // namespace

bool matches_published(const Sample& sample) {
    return std::abs(sample.number("error_rate") - sample.number("published_error_rate")) <= 0.50001e-4;
}

void present_search(const MeasuredSweep& sweep, Page& page) {
    if (sweep.has("errors")) add_accuracy(sweep, page);
    if (const Names numbers = sweep.varied_numbers(); !numbers.empty()) {
        add_growth(sweep, numbers, page);
    } else {
        add_comparison(sweep, page);
    }
    add_fits(sweep, "a cell", page);
    page.add(points_table(sweep, {"seconds", "prepare_seconds", "features_seconds", "cells", "bytes", "error_rate",
                                  "recall", "relative_error"}));
}

}  // namespace sketchwarp::plots
