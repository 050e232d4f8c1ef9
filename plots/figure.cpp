#include "plots/figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string_view>

#include "io/atomic_file.hpp"
#include "plots/axes.hpp"
#include "plots/escape.hpp"
#include "plots/gnuplot.hpp"
#include "plots/numbers.hpp"

namespace sketchwarp::plots {
namespace {

/// Colours that colour-blind readers tell apart. Each also has a mark of its own shape.
constexpr std::array<const char*, palette_size> palette{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00",
                                                        "#56B4E9", "#000000", "#882255", "#999933", "#332288"};
/// Lines without marks change their pattern after every five colours.
constexpr std::array dashes{1, 5, 4};
constexpr std::array shapes{7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 2};

/// gnuplot escapes XML only in part, and cuts short a tick label with a %, so these pass through it as private-use
/// characters.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> xml_stand_ins{
    {{"&", "\uE000"}, {"<", "\uE001"}, {">", "\uE002"}, {"%", "\uE003"}}};

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

/// Roughly, in points, and up to what a page can grow by.
double width_of(const std::string& text) { return 5.2 * static_cast<double>(std::min<std::size_t>(text.size(), 150)); }

double widest(const std::vector<std::string>& texts) {
    return texts.empty() ? 0 : width_of(std::ranges::max(texts, {}, &std::string::size));
}

/// A gnuplot script under construction.
class Script {
public:
    Script(FigureFormat format, const std::string& title) : format_(format), least_width_(width_of(title) + 80) {
        line("set encoding utf8\nset title {}", quote(title));
        line("set border 3 linecolor '#444444'\nset key below Left reverse samplen 2 width 1 height 1");
    }

    template <class... Arguments>
    void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
    }

    std::string quote(std::string text) const {
        if (format_ == FigureFormat::svg) {
            for (const auto& [letter, stand_in] : xml_stand_ins) text = replaced(text, letter, stand_in);
        }
        return gnuplot_string(text);
    }

    /// The size is in points, of which there are 72 to the inch.
    void page(double width, double height) {
        width = std::max(width, least_width_);
        switch (format_) {
            case FigureFormat::svg:
                return line("set terminal svg size {:.0f},{:.0f} font 'DejaVu Sans,13' background 'white' noenhanced",
                            1.5 * width, 1.5 * height);
            case FigureFormat::png:
                return line(
                    "set terminal pngcairo size {:.0f},{:.0f} font 'DejaVu Sans,9' fontscale 3 linewidth 2.7 "
                    "pointscale 3.6 noenhanced",
                    4 * width, 4 * height);
            case FigureFormat::pdf:
                return line(
                    "set terminal pdfcairo size {}in,{}in font 'DejaVu Sans,9' fontscale 0.75 linewidth 1.2 "
                    "pointscale 1 noenhanced",
                    width / 72, height / 72);
        }
    }

    /// `name` is x, y or cb.
    void axis(std::string_view name, const std::string& label, const Scale& scale, std::string_view tick_style = "") {
        if (scale.logarithmic) line("set logscale {}", name);
        line("set {0}label {1}\nset {0}range [{2}:{3}]", name, quote(label), scale.min, scale.max);
        std::string ticks;
        for (const Tick& tick : scale.ticks) {
            // Where a % reaches gnuplot, it makes the label a printf format.
            const std::string text = format_ == FigureFormat::svg ? tick.label : replaced(tick.label, "%", "%%");
            ticks += fmt::format("{}{} {:e}", ticks.empty() ? "" : ",", quote(text), tick.position);
        }
        line("set {}tics nomirror out {} ({})", name, tick_style, ticks);
    }

    void label(const std::string& text, double x, double y, std::string_view style) {
        line("set label {} at {:e},{:e} front {}", quote(text), x, y, style);
    }

    /// Rows of numbers, drawn in a style. A layer with a name has an entry in the legend.
    void layer(const std::string& rows, std::string_view style, const std::string& name = "") {
        if (rows.empty()) return;
        line("$layer{} << END\n{}END", layers_.size(), rows);
        layers_.push_back(fmt::format("$layer{} {} title {}", layers_.size(), style, quote(name)));
    }

    std::string finish() && {
        text_ += "plot NaN notitle";
        for (const std::string& layer : layers_) text_ += ", " + layer;
        return text_ + "\nunset output\n";
    }

private:
    FigureFormat format_;
    double least_width_;
    std::string text_;
    std::vector<std::string> layers_;
};

constexpr double page_width = 460;

/// The height that a legend of these names takes below the chart.
template <class Named>
double legend_height(const std::vector<Named>& entries) {
    double count = 0;
    std::size_t longest = 0;
    for (const Named& entry : entries) {
        count += entry.name.empty() ? 0 : 1;
        longest = std::max(longest, entry.name.size());
    }
    return 14 * std::ceil(count / std::max(1.0, std::floor(62 / (static_cast<double>(longest) + 8))));
}

/// A category at each whole number from 0.
Scale category_scale(const std::vector<std::string>& names, bool downwards) {
    Scale scale{-0.5, std::max(1.0, static_cast<double>(names.size())) - 0.5};
    if (downwards) std::swap(scale.min, scale.max);
    const std::size_t stride = 1 + names.size() / 60;
    for (std::size_t i = 0; i < names.size(); i += stride) scale.ticks.push_back({static_cast<double>(i), names[i]});
    return scale;
}

/// For lines with marks: solid, dashed, dotted, and then long dashes with up to three dots between them.
constexpr std::array line_patterns{
    "solid", "(8,5)", "(2,4)", "(14,4)", "(12,4,2,4)", "(12,4,2,4,2,4)", "(12,4,2,4,2,4,2,4)"};

void draw_curve(Script& script, const Curve& curve, std::size_t position, std::size_t pattern, const Scale& x_scale) {
    using Style = Curve::Style;
    const std::size_t colour = curve.colour.value_or(position);
    const bool grey = curve.style == Style::dashed && !curve.colour;
    const std::string line_colour = fmt::format("linecolor '{}'", grey ? "#666666" : palette[colour % palette.size()]);
    std::string rows;
    std::string whiskers;
    for (const Mark& mark : curve.marks) {
        rows += fmt::format("{} {}\n", mark.x, mark.y);
        if (mark.low < mark.high) whiskers += fmt::format("{} {} {} {}\n", mark.x, mark.y, mark.low, mark.high);
        if (mark.note.empty()) continue;
        script.label(mark.note, mark.x, mark.y,
                     x_scale.share(mark.x) > 0.15 ? "right offset -0.6,0.6" : "left offset 1,0");
    }
    const std::string marks = fmt::format("pointtype {} pointsize 0.8", shapes[colour % shapes.size()]);
    const std::array<std::string, 4> styles{
        fmt::format("linespoints linewidth 1.6 dashtype {} {}", line_patterns[pattern % line_patterns.size()], marks),
        fmt::format("lines linewidth 1.8 dashtype {}", dashes[colour / 5 % dashes.size()]), "points " + marks,
        "lines linewidth 1.1 dashtype 2"};
    script.layer(whiskers, "with yerrorbars pointtype -1 " + line_colour);
    script.layer(rows, fmt::format("with {} {}", styles[static_cast<std::size_t>(curve.style)], line_colour),
                 curve.name);
}

void draw(Script& script, LineChart chart) {
    std::vector<double> xs;
    std::vector<double> ys;
    bool all_marked = true;
    for (Curve& curve : chart.curves) {
        std::erase_if(curve.marks,
                      [&](const Mark& mark) { return !can_show(chart.x, mark.x) || !can_show(chart.y, mark.y); });
        for (const Mark& mark : curve.marks) {
            xs.push_back(mark.x);
            ys.insert(ys.end(), {mark.y, mark.low, mark.high});
        }
        all_marked &= curve.style != Curve::Style::line;
    }
    Scale x_scale = fit_scale(chart.x, xs);
    if (all_marked) tick_at_values(x_scale, xs);
    script.page(page_width, (chart.square ? 360 : 270) + legend_height(chart.curves));
    script.axis("x", chart.x.label, x_scale);
    script.axis("y", chart.y.label, fit_scale(chart.y, ys, 0.06, 0.08));
    script.line("set grid xtics ytics linetype 1 linecolor '#E3E3E3' linewidth 0.7\nset errorbars 0.6");
    if (chart.square) script.line("set size square");
    std::map<std::string, std::size_t> patterns;
    for (const Curve& curve : chart.curves) {
        if (!curve.setting.empty()) patterns.emplace(curve.setting, patterns.size());
    }
    // The legend needs room to show a pattern.
    if (patterns.size() > 1) script.line("set key samplen 5");
    for (std::size_t i = 0; i < chart.curves.size(); ++i)
        draw_curve(script, chart.curves[i], i, patterns[chart.curves[i].setting], x_scale);
}

void draw(Script& script, BarChart chart) {
    const std::size_t count = chart.categories.size();
    std::vector<double> ends(count, 0);
    std::vector<double> values;
    for (Bars& bars : chart.series) {
        bars.values.resize(count, missing);
        for (std::size_t i = 0; i < count; ++i) {
            if (can_show(chart.axis, bars.values[i]))
                values.push_back(chart.stacked ? ends[i] += bars.values[i] : bars.values[i]);
        }
    }
    if (chart.origin) values.push_back(*chart.origin);
    // A bar's length means most on a linear axis, so it is logarithmic only if it must be.
    if (!values.empty() && std::ranges::max(values) < 10 * std::ranges::min(values)) chart.axis.logarithmic = false;
    if (!chart.axis.logarithmic) chart.origin = chart.origin.value_or(0);
    if (chart.origin && std::ranges::none_of(values, [&](double value) { return value < *chart.origin; }))
        chart.axis.min = chart.axis.min.value_or(*chart.origin);
    const Scale scale = fit_scale(chart.axis, values, 0.1, chart.stacked ? 0 : 0.16);
    const double origin = chart.origin.value_or(scale.min);
    const auto lanes = static_cast<double>(chart.stacked ? 1 : chart.series.size());
    const double height = std::min(static_cast<double>(count) * (7 + 12 * lanes), 2000.0);
    script.page(std::max(page_width, 300 + widest(chart.categories)), 95 + height + legend_height(chart.series));
    script.axis("x", chart.axis.label, scale);
    script.axis("y", "", category_scale(chart.categories, true), "scale 0");
    script.line("set grid xtics linetype 1 linecolor '#E3E3E3' linewidth 0.7");

    if (origin > scale.min) script.line("set arrow from {0:e}, graph 0 to {0:e}, graph 1 nohead front", origin);

    const double thickness = 0.76 / lanes;
    std::vector<double> starts(count, origin);
    for (std::size_t series = 0; series < chart.series.size(); ++series) {
        std::string rows;
        for (std::size_t i = 0; i < count; ++i) {
            const double value = chart.series[series].values[i];
            if (!can_show(chart.axis, value)) continue;
            const double top = static_cast<double>(i) - 0.38 + (chart.stacked ? 0 : thickness * series);
            const double end = chart.stacked ? starts[i] + value : value;
            rows += fmt::format("{0} {1} {0} {2} {1} {3}\n", starts[i], top, end, top + thickness);
            if (chart.stacked) starts[i] = end;
            if (!chart.stacked)
                script.label(rounded(value), std::max(origin, end), top + thickness / 2, "left offset 0.5,0");
        }
        const std::string style =
            fmt::format("using 1:2:3:4:5:6 with boxxyerror fillstyle solid noborder linecolor '{}'",
                        palette[chart.series[series].colour.value_or(series) % palette.size()]);
        script.layer(rows, style, chart.series[series].name);
    }
}

void draw(Script& script, HeatMap map) {
    map.values.resize(map.rows.size() * map.columns.size(), missing);
    const Scale scale = fit_scale(map.scale, map.values, 0, 0);
    const bool slanted = widest(map.columns) * static_cast<double>(map.columns.size()) > 230;
    const double side = std::clamp(14.0 * static_cast<double>(map.rows.size()), 200.0, 800.0);
    script.page(side + std::max(260.0, 180 + widest(map.rows)), side + 100 + (slanted ? 0.7 * widest(map.columns) : 0));
    script.axis("x", map.column_label, category_scale(map.columns, false),
                slanted ? "scale 0 rotate by 45 right" : "scale 0");
    script.axis("y", map.row_label, category_scale(map.rows, true), "scale 0");
    script.axis("cb", map.scale.label, scale);
    script.line("set palette defined (0 '#F5F9FD', 1 '#A6CCE6', 2 '#3B8BC2', 3 '#0A2F63')\nset border 15 front");

    std::string rows;
    for (std::size_t cell = 0; cell < map.values.size(); ++cell) {
        const double value = map.values[cell];
        if (!can_show(map.scale, value)) continue;
        const std::size_t column = cell % map.columns.size();
        const std::size_t row = cell / map.columns.size();
        rows += fmt::format("{} {} 0.5 0.5 {}\n", column, row, value);
        if (rounded(value).size() * map.columns.size() > 48) continue;
        script.label(rounded(value), column, row,
                     scale.share(value) > 0.6 ? "center textcolor 'white'" : "center textcolor 'black'");
    }
    script.layer(rows, "using 1:2:3:4:5 with boxxyerror fillstyle solid noborder linecolor palette");
}

void draw(Script& script, const Diagram& diagram) {
    constexpr std::array alignments{"left", "center", "right"};
    script.page(diagram.width, diagram.height + 40);
    script.line("unset border\nunset tics\nunset key\nset margins 0, 0, 0, 3");
    script.line("set xrange [0:{}]\nset yrange [{}:0]", diagram.width, diagram.height);
    for (const auto& [x1, y1, x2, y2, thickness] : diagram.lines)
        script.line("set arrow from {},{} to {},{} nohead linewidth {} linecolor 'black'", x1, y1, x2, y2, thickness);
    for (const auto& [text, x, y, align] : diagram.texts)
        script.label(text, x, y, alignments[static_cast<std::size_t>(align)]);
}

}  // namespace

std::string render(const Figure& figure, FigureFormat format) {
    Script script(format, figure.title);
    std::visit([&](const auto& chart) { draw(script, chart); }, figure.chart);
    std::string bytes = run_gnuplot(std::move(script).finish());
    if (format != FigureFormat::svg) return bytes;
    for (const auto& [letter, stand_in] : xml_stand_ins) bytes = replaced(bytes, stand_in, escape_xml(letter));
    bytes = replaced(bytes, "font-family=\"DejaVu Sans\"", "font-family=\"DejaVu Sans, sans-serif\"");
    return replaced(bytes, "<title>Gnuplot</title>", "<title>" + escape_xml(figure.title) + "</title>");
}

std::string write_figure(const Figure& figure, const std::filesystem::path& folder) {
    const std::string stem = slug(figure.name);
    std::string svg = render(figure, FigureFormat::svg);
    write_file(folder / (stem + ".svg"), svg);
    write_file(folder / (stem + ".png"), render(figure, FigureFormat::png));
    write_file(folder / (stem + ".pdf"), render(figure, FigureFormat::pdf));
    return svg;
}

}  // namespace sketchwarp::plots
