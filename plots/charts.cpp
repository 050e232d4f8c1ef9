#include "plots/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "plots/findings.hpp"
#include "plots/numbers.hpp"
#include "plots/tidy.hpp"
#include "results/fit.hpp"

namespace sketchwarp::plots {
namespace {

constexpr std::size_t max_curves = palette_size;
/// Patterns of line that are easy to tell apart.
constexpr std::size_t max_settings = 3;
/// Of one subject. The tables still hold every point.
constexpr std::size_t max_figures = 12;

std::string capitalised(std::string text) {
    if (!text.empty()) text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    return text;
}

Figure empty_figure(const MeasuredSweep& sweep, const std::string& x, const std::string& y, Log log) {
    const LineChart chart{{sweep.label(x), log == Log::x || log == Log::both},
                          {sweep.label(y), log == Log::y || log == Log::both}};
    return {sweep.file_name(fmt::format("{} {}", y, x)),
            capitalised(fmt::format("{} against {}", subject_of(sweep, y), subject_of(sweep, x))), chart};
}

Mark mark_of(const Sample& sample, const std::string& x, const std::string& y) {
    const Spread spread = sample.spread(y);
    return {sample.number(x), spread.median, spread.low, spread.high};
}

/// The curves that must share a figure: those of a data set if there are several, or else of a setting, or else each.
std::vector<std::vector<Curve>> inseparable(const std::vector<Curve>& curves) {
    const bool by_dataset =
        std::ranges::any_of(curves, [&](const Curve& curve) { return curve.dataset != curves.front().dataset; });
    std::vector<std::vector<Curve>> sets;
    std::map<std::string, std::size_t> positions;
    for (const Curve& curve : curves) {
        const std::string& key = by_dataset ? curve.dataset : curve.kernel.empty() ? curve.name : curve.setting;
        const auto [found, is_new] = positions.emplace(key, sets.size());
        if (is_new) sets.emplace_back();
        sets[found->second].push_back(curve);
    }
    return sets;
}

bool fit_one_figure(const std::vector<Curve>& curves) {
    std::set<std::string> settings;
    for (const Curve& curve : curves) settings.insert(curve.setting);
    return curves.size() <= max_curves && settings.size() <= max_settings;
}

/// One dashed curve for each theoretical exponent, a little above the highest measured curve that has it.
std::vector<Curve> theory_curves(const MeasuredSweep& sweep, const std::vector<Group>& groups, const std::string& x,
                                 const std::string& y) {
    std::map<std::string, Curve> highest;
    for (const Row& fit : sweep.fits) {
        const auto group = std::ranges::find(groups, fit.text("setting"), &Group::name);
        if (fit.text("variable") != x || fit.text("measure") != y || group == groups.end()) continue;
        Curve curve{fmt::format("theory, slope {:g}", std::round(100 * fit.number("theory")) / 100 + 0.0),
                    {},
                    Curve::Style::dashed};
        double scale = 0;
        for (const Sample* sample : group->samples) {
            if (!(sample->number("theory_" + y) > 0)) continue;
            curve.marks.push_back({sample->number(x), sample->number("theory_" + y)});
            scale = std::fmax(scale, 1.4 * sample->number(y) / curve.marks.back().y);
        }
        for (Mark& mark : curve.marks) mark.y *= scale;
        Curve& kept = highest[curve.name];
        if (kept.marks.empty() || kept.marks.back().y < curve.marks.back().y) kept = std::move(curve);
    }
    std::vector<Curve> curves;
    for (auto& [name, curve] : highest) {
        // Several grey lines cannot be told apart in the legend, so each is named where it runs.
        if (highest.size() > 1) {
            curve.marks[curve.marks.size() / 2].note = name.substr(name.find(' ') + 1);
            curve.name = curves.empty() ? "theory" : "";
        }
        curves.push_back(std::move(curve));
    }
    return curves;
}

/// A kernel's lone marks look alike under every setting, so the legend has only the kernel.
void name_each_kernel_once(Figure& figure) {
    std::set<std::string> named;
    for (Curve& curve : std::get<LineChart>(figure.chart).curves) {
        if (!curve.kernel.empty()) curve.name = named.insert(curve.kernel).second ? curve.kernel : "";
    }
}

Names distinct_texts(const MeasuredSweep& sweep, const std::string& variable) {
    std::vector<Group> groups = results::group_by({variable}, results::addresses(sweep.samples));
    Names texts;
    for (const Group& group : groups) texts.push_back(group.samples.front()->text(variable));
    return texts;
}

std::string shown(const Sample& sample, const std::string& measure) {
    const double value = sample.number(measure);
    if (std::isnan(value)) return sample.text(measure);
    return measure.ends_with("seconds") ? duration(value) : rounded(value);
}

}  // namespace

std::string subject_of(const MeasuredSweep& sweep, const std::string& column) {
    std::string label = sweep.label(column);
    label.resize(std::min(label.size(), label.rfind(" (")));
    if (label.size() > 1 && std::islower(static_cast<unsigned char>(label[1])) != 0)
        label.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(label.front())));
    return label;
}

Curve curve_through(const MeasuredSweep& sweep, const Sample& sample, const Names& along) {
    Names variables = sweep.varied;
    for (const std::string& variable : along) std::erase(variables, variable);
    Curve curve{describe(sample.rows.front(), variables)};
    curve.dataset = describe(sample.rows.front(), {"dataset", "references"});
    if (std::erase(variables, "kernel") + std::erase(variables, "bound") > 0 || variables.empty()) {
        curve.kernel = sample.text("kernel") + sample.text("bound");
        curve.setting = describe(sample.rows.front(), variables);
        if (curve.name.empty()) curve.name = curve.kernel;
    }
    return curve;
}

std::vector<Figure> spread_curves(Figure figure) {
    if (!drop_empty_parts(figure)) return {};
    const auto& whole = std::get<LineChart>(figure.chart);
    std::vector<Curve> guides;
    std::vector<Curve> measured;
    for (const Curve& curve : whole.curves) (curve.style == Curve::Style::dashed ? guides : measured).push_back(curve);
    std::vector<std::vector<Curve>> parts;
    for (const std::vector<Curve>& set : inseparable(measured)) {
        std::vector<Curve> joined = parts.empty() ? std::vector<Curve>{} : parts.back();
        joined.insert(joined.end(), set.begin(), set.end());
        if (!parts.empty() && fit_one_figure(joined)) {
            parts.back() = std::move(joined);
        } else {
            parts.push_back(set);
        }
    }
    if (parts.size() > max_figures)
        figure.caption += fmt::format(" Only the first {} of these figures are drawn.", max_figures);
    std::vector<Figure> figures;
    for (std::size_t i = 0; i < std::min(parts.size(), max_figures); ++i) {
        LineChart part{whole.x, whole.y, parts[i]};
        part.curves.insert(part.curves.end(), guides.begin(), guides.end());
        const std::string count = parts.size() > 1 ? fmt::format(" ({} of {})", i + 1, parts.size()) : "";
        figures.push_back({figure.name, figure.title + count, std::move(part), figure.caption});
    }
    return figures;
}

void warn_if_busy(const MeasuredSweep& sweep, Figure& figure) {
    const auto busy = std::ranges::count_if(sweep.samples, results::was_busy);
    if (busy == 0) return;
    figure.title += " (the machine was busy)";
    figure.caption += fmt::format(
        " At {} of {} points, threads had to wait for a core, so this understates what threads gain. Measure again on "
        "an idle machine, with no more threads than cores.",
        busy, sweep.samples.size());
}

std::vector<Figure> curves(const MeasuredSweep& sweep, const std::string& x, const std::string& y, Log log) {
    Figure figure = empty_figure(sweep, x, y, log);
    auto& chart = std::get<LineChart>(figure.chart);
    const std::vector<Group> groups = sweep.groups_across({x});
    bool has_whiskers = false;
    for (const Group& group : groups) {
        Curve& curve = chart.curves.emplace_back(curve_through(sweep, *group.samples.front(), {x}));
        for (const Sample* sample : group.samples) {
            curve.marks.push_back(mark_of(*sample, x, y));
            has_whiskers |= curve.marks.back().low < curve.marks.back().high;
        }
    }
    if (has_whiskers) figure.caption = "Medians, with whiskers from the least to the greatest repetition. ";
    if (log == Log::both) {
        for (Curve& theory : theory_curves(sweep, groups, x, y)) chart.curves.push_back(std::move(theory));
    }
    if (chart.curves.size() > groups.size()) {
        figure.caption += "Theory gives a grey dashed line's slope, not its height.";
        if (std::ranges::any_of(sweep.samples, [&](const Sample& sample) { return sample.is_bounded(y); }))
            figure.caption += " Where it is only a worst case, a curve may lie well under it and rise towards it.";
    }
    if (x == "threads" && y.ends_with("seconds")) warn_if_busy(sweep, figure);
    return spread_curves(figure);
}

std::vector<Figure> detail_curves(const MeasuredSweep& sweep, const std::string& x, const std::string& y, Log log) {
    Figure figure = empty_figure(sweep, x, y, log);
    for (const Sample& sample : sweep.samples) {
        Curve curve = curve_through(sweep, sample, {});
        for (const Row& row : sample.details) {
            if (row.has(x) && row.has(y)) curve.marks.push_back({row.number(x), row.number(y)});
        }
        if (curve.marks.size() > 40) curve.style = Curve::Style::line;
        if (!curve.marks.empty()) std::get<LineChart>(figure.chart).curves.push_back(std::move(curve));
    }
    return spread_curves(figure);
}

Figure bars(const MeasuredSweep& sweep, const std::string& measure, Log log) {
    BarChart chart{{}, {sweep.label(measure), log != Log::none}, {Bars{}}};
    for (const Sample& sample : sweep.samples) {
        chart.categories.push_back(describe(sample.rows.front(), sweep.varied));
        chart.series.front().values.push_back(sample.number(measure));
    }
    return {sweep.file_name(measure), capitalised(subject_of(sweep, measure)), std::move(chart)};
}

std::vector<Figure> trade_off(const MeasuredSweep& sweep, const std::string& x, const std::string& y, Log log) {
    Figure figure = empty_figure(sweep, x, y, log);
    // Points are joined along a numeric variable, which is noted at each, unless the legend tells them apart better.
    const Names numbers = sweep.varied_numbers();
    const bool joined =
        !numbers.empty() && (numbers.size() == sweep.varied.size() || sweep.samples.size() > max_curves);
    const Names along = joined ? Names{numbers.front()} : Names{};
    for (const Group& group : sweep.groups_across(along)) {
        Curve curve = curve_through(sweep, *group.samples.front(), along);
        if (!joined) curve.style = Curve::Style::marks;
        for (const Sample* sample : group.samples) {
            curve.marks.push_back(mark_of(*sample, x, y));
            curve.marks.back().note = joined ? sample->text(along.front()) : curve.setting;
        }
        std::get<LineChart>(figure.chart).curves.push_back(std::move(curve));
    }
    if (joined) figure.caption = fmt::format("Each mark shows its {}.", subject_of(sweep, along.front()));
    std::vector<Figure> figures = spread_curves(figure);
    if (!joined) std::ranges::for_each(figures, name_each_kernel_once);
    return figures;
}

std::vector<Figure> heat_maps(const MeasuredSweep& sweep, const std::string& rows, const std::string& columns,
                              const std::string& measure, bool logarithmic) {
    HeatMap map{sweep.label(columns), sweep.label(rows), distinct_texts(sweep, columns), distinct_texts(sweep, rows)};
    map.scale = {sweep.label(measure), logarithmic};
    // Milliseconds fit in a cell.
    const double unit = measure.ends_with("seconds") ? 1000 : 1;
    if (unit != 1) map.scale.label = capitalised(subject_of(sweep, measure)) + " (ms)";
    std::vector<Figure> figures;
    for (const Group& group : sweep.groups_across({rows, columns})) {
        if (figures.size() == max_figures) break;
        map.values.assign(map.rows.size() * map.columns.size(), missing);
        for (const Sample* sample : group.samples) {
            const auto row = std::ranges::find(map.rows, sample->text(rows)) - map.rows.begin();
            const auto column = std::ranges::find(map.columns, sample->text(columns)) - map.columns.begin();
            map.values[row * map.columns.size() + column] = unit * sample->number(measure);
        }
        const std::string title = fmt::format("{} over {} and {}{}{}", capitalised(subject_of(sweep, measure)), rows,
                                              columns, group.name.empty() ? "" : ": ", group.name);
        figures.push_back({sweep.file_name(fmt::format("{} map {}", measure, group.name)), title, map});
    }
    return figures;
}

TextTable points_table(const MeasuredSweep& sweep, const Names& measures) {
    TextTable table{sweep.file_name("points"), "Every point, as the median of its repetitions.", sweep.varied};
    table.folded = sweep.samples.size() > 16;
    for (const Sample& sample : sweep.samples) table.rows.push_back(sample.rows.front().texts(sweep.varied));
    for (const std::string& measure : measures) {
        if (!sweep.has(measure) || measure == "busy") continue;
        table.header.push_back(measure.ends_with("seconds") ? capitalised(subject_of(sweep, measure))
                                                            : sweep.label(measure));
        for (std::size_t i = 0; i < table.rows.size(); ++i) table.rows[i].push_back(shown(sweep.samples[i], measure));
    }
    return table;
}

TextTable fits_table(const MeasuredSweep& sweep) {
    TextTable table{sweep.file_name("fits"),
                    "Fitted exponents and their verdicts. Counts are exact, and times have 95% confidence intervals. "
                    "The last column is the change in the time of a unit of work, such as a cell, from the first point "
                    "to the last; it is empty if their repetitions overlap.",
                    {"Curve", "Measure", "Variable", "Exponent", "Low", "High", "Theory", "Verdict", "Time of a unit"}};
    for (const Row& fit : sweep.fits) {
        Names row = fit.texts({fit.has("setting") ? "setting" : "kernel", "measure", "variable"});
        for (const char* column : {"exponent", "low", "high", "theory"}) row.push_back(two_places(fit.number(column)));
        if (!fit.text("measure").ends_with("seconds")) row[4] = row[5] = "";
        row.insert(row.end(), {fit.text("verdict") + (fit.has("jump_at") ? ", but for one jump" : ""),
                               change(fit.number("unit_time_ratio"))});
        table.rows.push_back(std::move(row));
    }
    table.folded = table.rows.size() > 12;
    return table;
}

void add_fits(const MeasuredSweep& sweep, std::string_view unit, Page& page) {
    page.paragraph(sentences({exceptions(sweep.fits), jumps(sweep.fits), unit_time_findings(sweep, unit)}));
    page.add(fits_table(sweep));
}

void present_scaling(const MeasuredSweep& sweep, Page& page) {
    std::set<Names> drawn;
    for (const Row& fit : sweep.fits) {
        if (drawn.insert(fit.texts({"variable", "measure"})).second)
            page.add(curves(sweep, fit.text("variable"), fit.text("measure")));
    }
    if (drawn.empty() && sweep.has("seconds")) page.add(bars(sweep, "seconds", Log::x));
    add_fits(sweep, "a unit of work", page);
    page.add(points_table(sweep, sweep.samples.front().measures()));
}

}  // namespace sketchwarp::plots
